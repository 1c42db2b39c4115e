#nullable enable
using System;

namespace Tidehost
{
    public readonly partial struct Vec2
    {
        /// <summary>The vector with these parts.</summary>
        public Vec2(float x, float y) => (X, Y) = (x, y);

        /// <summary>How long it is.</summary>
        public float Length => MathF.Sqrt((X * X) + (Y * Y));

        /// <summary>The sum.</summary>
        public static Vec2 operator +(Vec2 a, Vec2 b) => new Vec2(a.X + b.X, a.Y + b.Y);

        /// <summary>The way from <paramref name="b"/> to <paramref name="a"/>.</summary>
        public static Vec2 operator -(Vec2 a, Vec2 b) => new Vec2(a.X - b.X, a.Y - b.Y);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y})");
    }

    public readonly partial struct Rectangle
    {
        /// <summary>The middle.</summary>
        public Vec2 Centre => new Vec2((Min.X + Max.X) / 2, (Min.Y + Max.Y) / 2);
    }
}
