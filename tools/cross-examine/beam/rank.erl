%% Ranks the causes of `unknown`, and the origins that alone make the most public functions `impure`.
-module(rank).
-export([main/1]).

-define(SHOWN, 20).

-spec main([string()]) -> no_return().
main(Reports) ->
    Public = lists:append([public(Report) || Report <- Reports]),
    share("all", Public),
    top("lost trails behind `unknown`", [O ||
        #{<<"verdict">> := <<"unknown">>, <<"lost">> := L} <- Public, O <- origins(L)]),
    top("only origins behind `impure`", [O || #{<<"effects">> := Effects} <- Public, [O] <- [origins(Effects)]]),
    halt(0).

-spec public(string()) -> [map()].
public(Report) ->
    {ok, Json} = file:read_file(Report),
    #{<<"functions">> := Functions, <<"skipped">> := Skipped} = json:decode(Json),
    Public = [F || #{<<"public">> := true} = F <- Functions],
    share(io_lib:format("~ts (~b files skipped)", [filename:basename(Report, ".json"), length(Skipped)]), Public),
    Public.

-spec share(io_lib:chars(), [map()]) -> ok.
share(Title, Functions) ->
    Counts = tally([Verdict || #{<<"verdict">> := Verdict} <- Functions]),
    Shares = [io_lib:format("~.1f% ~s", [100 * Count / length(Functions), Verdict]) || {Count, Verdict} <- Counts],
    io:format("~ts: ~b public functions, ~s~n", [Title, length(Functions), lists:join(", ", Shares)]).

-spec origins([map()]) -> [binary()].
origins(Effects) -> lists:usort([Origin || #{<<"origin">> := Origin} <- Effects]).

-spec top(string(), [binary()]) -> ok.
top(Title, Origins) ->
    io:format("~n~s~n", [Title]),
    lists:foreach(fun({Count, Origin}) -> io:format("~7b ~ts~n", [Count, Origin]) end,
        lists:sublist(tally(Origins), ?SHOWN)).

-spec tally([T]) -> [{pos_integer(), T}].
tally(Items) ->
    lists:reverse(lists:sort([{length(Same), Item} ||
        {Item, Same} <- maps:to_list(maps:groups_from_list(fun(X) -> X end, Items))])).
