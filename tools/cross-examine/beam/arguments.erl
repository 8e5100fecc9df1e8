%% Ordinary data to call functions with. None of it names a file outside the scratch folder, or a host.
-module(arguments).
-export([pick/2, is_modest/1]).

%% Arguments of one function are often of one kind, so some lists draw on a single kind.
-spec pick(arity(), [term()]) -> [term()].
pick(Arity, Made) ->
    Kinds = [Made || Made =/= []] ++ kinds(),
    Favoured = [one_of(Kinds) || _ <- lists:seq(1, rand:uniform(3))],
    [one_of(one_of(Favoured)) || _ <- lists:seq(1, Arity)].

%% Whether a result is small enough to be an argument: a large number would soon be a length.
-spec is_modest(term()) -> boolean().
is_modest(Value) when is_number(Value) -> abs(Value) < 3000;
is_modest(Value) -> not is_atom(Value) andalso erlang:external_size(Value) < 2000.

-spec one_of([T, ...]) -> T.
one_of(Choices) -> lists:nth(rand:uniform(length(Choices)), Choices).

-spec kinds() -> [[term(), ...]].
kinds() ->
    Calendar = #{calendar => 'Elixir.Calendar.ISO'},
    Date = Calendar#{'__struct__' => 'Elixir.Date', year => 2024, month => 2, day => 29},
    Time = Calendar#{'__struct__' => 'Elixir.Time', hour => 1, minute => 2, second => 3, microsecond => {0, 0}},
    Naive = (maps:merge(Date, Time))#{'__struct__' := 'Elixir.NaiveDateTime'},
    Zone = #{'__struct__' => 'Elixir.DateTime', time_zone => <<"Etc/UTC">>, zone_abbr => <<"UTC">>,
        utc_offset => 0, std_offset => 0},
    [
        [0, 1, 2, 3, 7, 16, -1, 65, 2024],
        [1, 2, 3, 0.5, -2.25],
        [ok, true, false, nil, undefined, a, b, second, utf8, sha256, all],
        [<<>>, <<"a">>, <<"one two">>, <<"12">>, <<"a=1&b=2">>, <<"héé"/utf8>>, <<"2024-02-29">>, <<0:256>>,
            <<"QUJD">>],
        ["", "a", "one two", "12", "a.b", "~p", "f(X) -> X."],
        [[], [1, 2, 3], [3, 1, 1], [a, b], [{a, 1}, {b, 2}], [[1], [2, 3]], [<<"a">>, <<"b">>], ["a", "b"]],
        [{}, {a, 1}, {1, 2, 3}, {2024, 2, 29}, {{2024, 2, 29}, {1, 2, 3}}, {atom, 1, a}, {a, [], nil}, {'+', [],
            [1, 2]}],
        [#{}, #{a => 1, b => 2}, #{<<"a">> => [1]}, #{'__struct__' => 'Elixir.Range', first => 1, last => 3,
            step => 1}],
        [Date, Time, Naive, maps:merge(Naive, Zone)],
        [fun() -> 1 end, fun(X) -> X end, fun(X) -> X =:= 1 end, fun(X, Y) -> X =< Y end, fun(_, Y) -> Y end,
            fun(_, _, Z) -> Z end]
    ].
