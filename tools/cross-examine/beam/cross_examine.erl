%% Runs the functions that a report calls pure, and lists each one that is caught in an effect.
-module(cross_examine).
-export([main/1]).

%% Random arguments mostly raise, so each function gets this many tries to find some that it accepts.
-define(TRIES, 150).
%% The most calls that return, and that raise, to watch for one function.
-define(RETURNING, 8).
-define(RAISING, 3).

-type verdict() :: #{binary() => term()}.
-type outcome() :: {held | untested, binary()} | {refuted, binary(), [term()], term()}.

%% Takes the JSON of a report, and the folders that hold its code. Exits with 1 if a verdict is refuted.
-spec main([string()]) -> no_return().
main([Report | Folders]) ->
    {ok, Json} = file:read_file(Report),
    #{<<"functions">> := Functions} = json:decode(Json),
    ok = code:add_pathsz(Folders),
    watch:prepare(Folders),
    _ = rand:seed(exsss, 1),
    {ok, Crashes} = file:read_file("crashed"),
    Crashed = string:lexemes(Crashes, "\n"),
    Pure = [F || #{<<"public">> := true, <<"verdict">> := V, <<"id">> := Id} = F <- Functions,
        V =:= <<"pure">> orelse V =:= <<"conditional">>, not lists:member(Id, Crashed)],
    Modules = lists:sort(maps:to_list(maps:groups_from_list(fun(F) -> element(1, mfa(F)) end, Pure))),
    Outcomes = lists:append([examine_module(Verdicts) || {_, Verdicts} <- Modules]),
    [io:format("refuted ~ts~n  arguments ~0tP~n  ~0tP~n", [Id, Args, 15, Seen, 15]) ||
        {refuted, Id, Args, Seen} <- Outcomes],
    [Held, Refuted, Untested] = [length([O || O <- Outcomes, element(1, O) =:= K]) || K <- [held, refuted, untested]],
    io:format("~b held, ~b refuted, ~b never returned~n", [Held, Refuted, Untested]),
    [io:format("  not examined, since it crashed the runtime: ~ts~n", [Id]) || Id <- Crashed],
    halt(min(Refuted, 1)).

-spec mfa(verdict()) -> mfa().
mfa(#{<<"id">> := Id, <<"name">> := Name}) ->
    [Head, Arity] = string:split(Id, "/", trailing),
    Size = byte_size(Head) - byte_size(Name) - 1,
    Module =
        case Head of
            <<Erlang:Size/binary, ":", _/binary>> -> Erlang;
            <<Elixir:Size/binary, ".", _/binary>> -> <<"Elixir.", Elixir/binary>>
        end,
    {binary_to_atom(Module), binary_to_atom(Name), binary_to_integer(Arity)}.

%% What one function returns is an argument for the next, which is how opaque types get made.
-spec examine_module([verdict()]) -> [outcome()].
examine_module(Verdicts) ->
    ByArity = lists:sort(fun(A, B) -> element(3, mfa(A)) =< element(3, mfa(B)) end, Verdicts),
    {Outcomes, _} = lists:mapfoldl(fun examine/2, [], ByArity),
    Outcomes.

-spec examine(verdict(), [term()]) -> {outcome(), [term()]}.
examine(#{<<"id">> := Id, <<"assumes">> := Assumes, <<"conditions">> := Conditions} = Verdict, Made) ->
    ok = file:write_file("current", [Id, "\n"]),
    {Module, Name, Arity} = mfa(Verdict),
    Candidates = lists:uniq([arguments:pick(Arity, Made) || _ <- lists:seq(1, ?TRIES)]),
    Tried = watch:attempt(Module, Name, Candidates),
    Returning = lists:sublist([{Args, Value} || {Args, {returned, Value}} <- Tried], ?RETURNING),
    Raising = lists:sublist([Args || {Args, raised} <- Tried], ?RAISING),
    Watched = [Args || {Args, _} <- Returning] ++ Raising,
    Outcome =
        case [{Args, Seen} || Args <- Watched, Seen <- watch:effects({Module, Name, Args}, Assumes, Conditions)] of
            [{Args, Seen} | _] -> {refuted, Id, Args, Seen};
            [] when Returning =:= [] -> {untested, Id};
            [] -> {held, Id}
        end,
    {Outcome, lists:sublist(lists:uniq([V ||
        {_, V} <- lists:sublist(Returning, 2), arguments:is_modest(V)] ++ Made), 40)}.
