//! A tile that is painted on a layer or placed as an object, and how Tiled draws it.

use tidehost_protocol::Vec2;
use tiled::{FillMode, Tile, TileId, TileRenderSize, Tileset};

use super::role::Role;

pub(super) const HAS_COLLISION_SHAPES: &str =
    "has collision shapes, which are not supported; give it the class wall, water or decor";

pub(super) struct PlacedTile<'a> {
    pub(super) tileset: &'a Tileset,
    /// None if the tileset says nothing about this tile.
    pub(super) data: Option<Tile<'a>>,
    /// It is flipped over its diagonal, which swaps its width and height.
    is_transposed: bool,
}

impl<'a> PlacedTile<'a> {
    pub(super) fn new(
        tileset: &'a Tileset,
        id: TileId,
        is_transposed: bool,
    ) -> Result<Self, String> {
        let data = tileset.get_tile(id);
        if data.is_none() && !is_in_image(tileset, id) {
            return Err("is not in its tileset".into());
        }
        Ok(Self { tileset, data, is_transposed })
    }

    /// Its own class, or else its tileset's.
    pub(super) fn role(&self) -> Option<Role> {
        let own = self.data.as_ref().and_then(|data| Role::named(&data.user_type));
        own.or_else(|| Role::named(&self.tileset.user_type))
    }

    pub(super) fn has_collision_shapes(&self) -> bool {
        let shapes = self.data.as_ref().and_then(|data| data.collision.as_ref());
        shapes.is_some_and(|shapes| !shapes.object_data().is_empty())
    }

    /// The size of its picture in pixels. In a collection of images each tile has its own.
    pub(super) fn size(&self) -> Vec2 {
        match self.data.as_ref().and_then(|data| data.image_rect) {
            Some(rect) => Vec2::new(rect.width.into(), rect.height.into()),
            None => Vec2::new(self.tileset.tile_width.into(), self.tileset.tile_height.into()),
        }
    }

    /// How far from a box of `size` it is drawn, in pixels, if it fills such a box.
    pub(super) fn offset_in(&self, size: Vec2) -> Result<Vec2, String> {
        let (own, Tileset { offset_x, offset_y, fill_mode, .. }) = (self.size(), self.tileset);
        if own.x <= 0.0 || own.y <= 0.0 {
            return Err("has an image of no known size; save its tileset again in Tiled".into());
        }
        let scale = Vec2::new(size.x / own.x, size.y / own.y);
        if *fill_mode == FillMode::PreserveAspectFit && (scale.x - scale.y).abs() > 1e-4 {
            return Err("does not fill its box; set its tileset's Fill Mode to Stretch".into());
        }
        if self.is_transposed && size.x != size.y {
            return Err("is turned on its side, which is not supported unless it is square".into());
        }
        Ok(Vec2::new(f64::from(*offset_x) * scale.x, f64::from(*offset_y) * scale.y))
    }

    /// Checks that on a layer it covers its own cell of `side` pixels, and no other.
    pub(super) fn check_fills_cell(&self, side: u32) -> Result<(), String> {
        const INSTEAD: &str = "place it as a tile object, or paint it on a decor layer and mark \
                               its ground on a walls or water layer";
        let (cell, size) = (Vec2::new(side.into(), side.into()), self.size());
        let offset = self.offset_in(cell)?;
        if size != cell && self.tileset.tile_render_size == TileRenderSize::Tile {
            Err(format!("is {} x {} pixels on a grid of {side}; {INSTEAD}", size.x, size.y))
        } else if offset != Vec2::ZERO {
            Err(format!("is moved off its cell by its tileset's drawing offset; {INSTEAD}"))
        } else {
            Ok(())
        }
    }
}

/// Tiled counts a tileset's tiles from its image, and older files give neither a count nor a size.
fn is_in_image(tileset: &Tileset, id: TileId) -> bool {
    let Some(image) = &tileset.image else { return false };
    let along = |pixels: i32, side: u32| {
        let [margin, spacing, side] = [tileset.margin, tileset.spacing, side].map(i64::from);
        ((i64::from(pixels) - margin + spacing) / (side + spacing)).max(0)
    };
    let count = along(image.width, tileset.tile_width)
        .saturating_mul(along(image.height, tileset.tile_height));
    i64::from(id) < count || (tileset.tilecount == 0 && image.width.min(image.height) == 0)
}
