%% Functions that a false configuration makes purity call pure. The harness must refute all but the first.
-module(planted).
-export([honest/1, clock/1, identity/0, dictionary_read/0, dictionary_write/1, dice/0, console/0]).

-spec honest(term()) -> [term()].
honest(Value) -> [Value].

-spec clock(T) -> T.
clock(Value) ->
    _ = os:timestamp(),
    Value.

-spec identity() -> pid().
identity() -> self().

-spec dictionary_read() -> term().
dictionary_read() -> get(a).

-spec dictionary_write(term()) -> ok.
dictionary_write(Value) ->
    put(seen, Value),
    ok.

-spec dice() -> float().
dice() -> rand:uniform().

-spec console() -> ok.
console() -> io:nl().
