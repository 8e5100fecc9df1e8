%% Runs the functions that a report calls pure, and lists each one that is caught in an effect, or whose result changes
%% once the impure ones have run.
-module(cross_examine).
-export([main/1]).

%% Random arguments mostly raise, so each function gets this many tries to find some that it accepts.
-define(TRIES, 150).
%% The most calls that return, and that raise, to watch for one function.
-define(RETURNING, 8).
-define(RAISING, 3).

-type verdict() :: verdicts:verdict().
-type outcome() :: {held, binary(), [stir:witness()]} | {untested, binary()} | {refuted, binary(), [term()], term()}.

%% Takes the JSON of a report, that of an `explain` of every function, and the folders that hold the code.
%% Exits with 1 if a verdict is refuted, or if none could be tried.
-spec main([string()]) -> no_return().
main([Report, Explained | Folders]) ->
    ok = code:add_pathsz(Folders),
    watch:prepare(Folders),
    _ = rand:seed(exsss, 1),
    {ok, Crashes} = file:read_file("crashed"),
    Crashed = string:lexemes(Crashes, "\n"),
    Read = fun(File) -> [F || #{<<"id">> := Id} = F <- verdicts:read(File), not lists:member(Id, Crashed)] end,
    Pure = lists:filter(fun verdicts:is_pure/1, Read(Report)),
    Modules = lists:sort(maps:to_list(maps:groups_from_list(fun(F) -> element(1, verdicts:mfa(F)) end, Pure))),
    Examined = [{Module, examine_module(Verdicts)} || {Module, Verdicts} <- Modules],
    Alone = [Outcome || {_, {Outcomes, _}} <- Examined, Outcome <- Outcomes],
    Made = maps:from_list([{Module, Values} || {Module, {_, Values}} <- Examined]),
    {Outcomes, Stirring} = stir(Alone, lists:filter(fun verdicts:is_safe/1, Read(Explained)), Made),
    [io:format("refuted ~ts~n  arguments ~0tP~n  ~0tP~n", [Id, Args, 15, Seen, 25]) ||
        {refuted, Id, Args, Seen} <- Outcomes],
    [Held, Refuted, Untested] = [length([O || O <- Outcomes, element(1, O) =:= K]) || K <- [held, refuted, untested]],
    io:format("~b held, ~b refuted, ~b never returned; ~ts~n", [Held, Refuted, Untested, Stirring]),
    [io:format("  not examined, since it crashed the runtime: ~ts~n", [Id]) || Id <- Crashed],
    halt(if Refuted =:= 0, Held > 0 -> 0; true -> 1 end).

%% Functions that are known to read state are repeated too. That some of them change shows that the writers have effect.
-spec stir([outcome()], [verdict()], #{module() => [term()]}) -> {[outcome()], iodata()}.
stir(Outcomes, Safe, Made) ->
    Prepare = fun(#{<<"id">> := Id} = Verdict) ->
        {Module, Name, Arity} = verdicts:mfa(Verdict),
        {Id, Module, Name, candidates(Arity, maps:get(Module, Made, []))}
    end,
    {Readers, Writers} = lists:partition(fun verdicts:only_reads_state/1, Safe),
    Controls = [{Id, {Module, Name, Args}} || {Id, Module, Name, Candidates} <- lists:map(Prepare, Readers),
        Args <- lists:sublist(Candidates, ?RETURNING)],
    Witnesses = [Witness || {held, _, Calls} <- Outcomes, Witness <- Calls],
    {Ran, Changes} = stir:changed(Witnesses ++ Controls, lists:map(Prepare, Writers)),
    Refuted = maps:from_list([{Id, {refuted, Id, Args, {Before, became, After, since, Writer}}} ||
        {{Id, {_, _, Args}}, Before, After, Writer} <- Changes]),
    Changed = [Id || #{<<"id">> := Id} <- Readers, is_map_key(Id, Refuted)],
    {[maps:get(element(2, Outcome), Refuted, Outcome) || Outcome <- Outcomes],
        io_lib:format("~b impure functions ran between, and changed ~b of ~b known readers of state",
            [Ran, length(Changed), length(Readers)])}.

-spec candidates(arity(), [term()]) -> [[term()]].
candidates(Arity, Made) -> lists:uniq([arguments:pick(Arity, Made) || _ <- lists:seq(1, ?TRIES)]).

%% What one function returns is an argument for the next, which is how opaque types get made.
-spec examine_module([verdict()]) -> {[outcome()], [term()]}.
examine_module(Verdicts) ->
    ByArity = lists:sort(fun(A, B) -> element(3, verdicts:mfa(A)) =< element(3, verdicts:mfa(B)) end, Verdicts),
    lists:mapfoldl(fun examine/2, [], ByArity).

-spec examine(verdict(), [term()]) -> {outcome(), [term()]}.
examine(#{<<"id">> := Id, <<"assumes">> := Assumes, <<"conditions">> := Conditions} = Verdict, Made) ->
    ok = file:write_file("current", [Id, "\n"]),
    {Module, Name, Arity} = verdicts:mfa(Verdict),
    Tried = watch:attempt(Module, Name, candidates(Arity, Made)),
    Returning = lists:sublist([{Args, Value} || {Args, {returned, Value}} <- Tried], ?RETURNING),
    Raising = lists:sublist([Args || {Args, raised} <- Tried], ?RAISING),
    Watched = [Args || {Args, _} <- Returning] ++ Raising,
    Outcome =
        case [{Args, Seen} || Args <- Watched, Seen <- watch:effects({Module, Name, Args}, Assumes, Conditions)] of
            [{Args, Seen} | _] -> {refuted, Id, Args, Seen};
            [] when Returning =:= [] -> {untested, Id};
            [] -> {held, Id, [{Id, {Module, Name, Args}} || not watch:assumes_settings(Assumes),
                {Args, _} <- Returning]}
        end,
    {Outcome, lists:sublist(lists:uniq([V ||
        {_, V} <- lists:sublist(Returning, 2), arguments:is_modest(V)] ++ Made), 40)}.
