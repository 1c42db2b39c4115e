//! The steps of a player's or an enemy's `script`.

use tidehost_protocol::{GameMessage, Tick, Vec2};
use toml::Value;

use super::names::{Names, NodeChoice, duration, index_in, message};
use super::tactics::{self, Plan};
use crate::section::Section;
use crate::value::{Parse, Parsed, expected, one_of, point, text};

/// Something that a player does, legal or not.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// When it is made and stamped.
    pub at: Tick,
    /// How long it, and whatever is sent meanwhile, takes to arrive.
    pub delay: Tick,
    /// What.
    pub action: StepAction,
}

/// A player's action. Other players are named by their place in the file.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs)]
pub enum StepAction {
    Strike {
        aim: Vec2,
        node: Option<NodeChoice>,
    },
    Dash(Vec2),
    WalkTo(Vec2),
    /// To the nearest object that goes by this name.
    WalkToObject(String),
    /// With the nearest object that goes by this name.
    Interact(String),
    /// To the game's script.
    Send(GameMessage),
    /// Leaves the player to a bot until its next step.
    Bot(BotStyle),
    Revive(usize),
    ClaimPos(Vec2),
    /// For the round that its client has, unless it names one.
    Declare(Plan, Option<u32>),
    Disconnect,
    /// A first join, a rejoin or a takeover.
    Join,
}

/// How a player that is left to a bot plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum BotStyle {
    Fighter,
    Brawler,
    Wander,
    Idle,
}

/// An enemy's action.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs)]
pub enum Order {
    Attack(usize),
    WalkTo(Vec2),
}

pub(super) fn player(section: &mut Section, names: &Names) -> Step {
    let at = section.required("at_ms", names.time());
    let delay = section.or("delay_ms", 0, duration());
    let node = section.optional("node", node(names));
    let declared = tactics::declaration(section, names);
    let actions = [
        ("strike", section.optional("strike", point).map(|aim| StepAction::Strike { aim, node })),
        ("dash", section.optional("dash", point).map(StepAction::Dash)),
        ("walk_to", section.optional("walk_to", walk)),
        ("interact", section.optional("interact", text).map(StepAction::Interact)),
        ("send", message(section, "send").map(StepAction::Send)),
        ("bot", section.optional("bot", bot_style).map(StepAction::Bot)),
        ("revive", section.optional("revive", names.player()).map(StepAction::Revive)),
        ("claim_pos", section.optional("claim_pos", point).map(StepAction::ClaimPos)),
        ("declare", declared.map(|(plan, round)| StepAction::Declare(plan, round))),
        ("disconnect", section.optional("disconnect", only_true(StepAction::Disconnect))),
        ("rejoin", section.optional("rejoin", only_true(StepAction::Join))),
    ];
    if section.peek("strike").is_none() {
        section.forbid("node", "only a strike has a node");
    }
    Step { at, delay, action: the_one(section, &actions).unwrap_or(StepAction::Join) }
}

pub(super) fn enemy(section: &mut Section, names: &Names) -> Option<(Tick, Order)> {
    let at = section.required("at_ms", names.time());
    let orders = [
        ("attack", section.optional("attack", names.player()).map(Order::Attack)),
        ("walk_to", section.optional("walk_to", point).map(Order::WalkTo)),
    ];
    Some((at, the_one(section, &orders)?))
}

fn the_one<T: Clone>(section: &Section, actions: &[(&str, Option<T>)]) -> Option<T> {
    let given: Vec<_> = actions.iter().filter(|(key, _)| section.peek(key).is_some()).collect();
    match given[..] {
        [(_, action)] => return action.clone(),
        [] => {
            let keys: Vec<_> = actions.iter().map(|(key, _)| *key).collect();
            section.refuse_whole(format!("a step needs an action: one of {}", keys.join(", ")));
        }
        [(first, _), (second, _), ..] => {
            section.refuse_whole(format!("a step has one action, not both {first} and {second}"));
        }
    }
    None
}

fn walk(value: &Value) -> Parsed<StepAction> {
    match value.as_str() {
        Some(object) => Ok(StepAction::WalkToObject(object.into())),
        None => point(value).map(StepAction::WalkTo),
    }
}

fn bot_style(value: &Value) -> Parsed<BotStyle> {
    let index = one_of("bot", &["fighter", "brawler", "wander", "idle"])(value)?;
    Ok([BotStyle::Fighter, BotStyle::Brawler, BotStyle::Wander, BotStyle::Idle][usize::from(index)])
}

fn node(names: &Names) -> impl Parse<NodeChoice> {
    |value: &Value| match value {
        Value::Array(_) => point(value).map(NodeChoice::Near),
        _ => {
            let choice = names.node_choices.get(index_in("node", &names.nodes)(value)?);
            choice.copied().ok_or_else(|| expected("a sound node", value))
        }
    }
}

fn only_true(action: StepAction) -> impl Parse<StepAction> {
    move |value: &Value| match value {
        Value::Boolean(true) => Ok(action.clone()),
        _ => Err(expected("true", value)),
    }
}
