#nullable enable
using System;

namespace Tidehost
{
    /// <summary>A call failed. The message names the cause.</summary>
    public sealed class TidehostException : Exception
    {
        internal TidehostException(Result result, string message)
            : base(message) => Result = result;

        /// <summary>The kind of failure.</summary>
        public Result Result { get; }
    }
}
