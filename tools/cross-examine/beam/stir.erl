%% Runs impure functions, and sees whether calls that were made before now give other results.
%% All of it happens in one process, so that what is put in its dictionary or its tables is still there to be read.
-module(stir).
-export([changed/2]).
-export_type([witness/0, writer/0]).

%% A call to repeat, under the id of its function.
-type witness() :: {binary(), {module(), atom(), [term()]}}.
%% A function, and lists of arguments to try it on.
-type writer() :: {binary(), module(), atom(), [[term()]]}.
-type seen() :: {witness(), Result :: term()}.
-type change() :: {witness(), Before :: term(), After :: term(), Writer :: binary()}.

%% The most calls of one writer that return.
-define(WRITES, 6).
%% A writer's own module is tried again after each call, and all the others this many times in all.
-define(FULL_CHECKS, 12).
-define(MILLISECONDS, 3000).

%% Gives the number of writers that returned, and the first change of each function.
-spec changed([witness()], [writer()]) -> {non_neg_integer(), [change()]}.
changed(Witnesses, Writers) ->
    %% A result that differs with nothing between the calls shows nothing about writers.
    Steady = [{Witness, Result} || {_, Call} = Witness <- Witnesses, {returned, _} = Result <- [call(Call)],
        call(Call) =:= Result],
    Every = max(1, length(Writers) div ?FULL_CHECKS),
    Turn = fun({Place, {Id, Module, _, _} = Writer}, {Ran, Found}) ->
        Near = [Seen || {{_, {Home, _, _}}, _} = Seen <- Steady, Home =:= Module],
        {Returned, Nearby} = write(Writer, Near, 0),
        IsDue = Place rem Every =:= 0 orelse Place =:= length(Writers),
        Far = [Change || IsDue, Change <- check(Steady, <<Id/binary, " or one before it">>)],
        {Ran + min(Returned, 1), lists:uniq(fun({{Name, _}, _, _, _}) -> Name end, Found ++ Nearby ++ Far)}
    end,
    lists:foldl(Turn, {0, []}, lists:enumerate(Writers)).

-spec write(writer(), [seen()], non_neg_integer()) -> {non_neg_integer(), [change()]}.
write({Id, Module, Name, [Args | Rest]}, Near, Returned) when Returned < ?WRITES ->
    ok = file:write_file("current", [Id, "\n"]),
    case call({Module, Name, Args}) of
        {returned, _} ->
            Changes = check(Near, Id),
            {Total, Later} = write({Id, Module, Name, Rest}, Near, Returned + 1),
            {Total, Changes ++ Later};
        raised -> write({Id, Module, Name, Rest}, Near, Returned);
        stopped -> {Returned, []}
    end;
write(_, _, Returned) -> {Returned, []}.

-spec check([seen()], binary()) -> [change()].
check(Steady, Writer) ->
    [{Witness, Before, After, Writer} || {{_, Call} = Witness, Before} <- Steady, After <- [call(Call)],
        After =/= Before, After =/= stopped].

-spec call({module(), atom(), [term()]}) -> {returned, term()} | raised | stopped.
call(Call) ->
    {Pid, Monitor} = caller(),
    Pid ! {Monitor, self(), Call},
    receive
        {Monitor, Result} -> Result;
        {'DOWN', Monitor, process, Pid, _} -> forget_caller()
    after ?MILLISECONDS ->
        exit(Pid, kill),
        forget_caller()
    end.

%% The process that makes the calls. It is replaced only when one takes too much time or memory.
-spec caller() -> {pid(), reference()}.
caller() ->
    _ = get(caller) =:= undefined andalso put(caller, watch:spawn_limited(fun() -> silence(), serve() end)),
    get(caller).

-spec forget_caller() -> stopped.
forget_caller() ->
    erase(caller),
    stopped.

-spec serve() -> no_return().
serve() ->
    receive {Tag, From, Call} when is_reference(Tag), is_pid(From) -> From ! {Tag, watch:call(Call)} end,
    serve().

-spec silence() -> true.
silence() ->
    ok = logger:set_primary_config(level, none),
    group_leader(spawn(fun swallow/0), self()).

-spec swallow() -> no_return().
swallow() ->
    receive {io_request, From, Tag, _} -> From ! {io_reply, Tag, ok} end,
    swallow().
