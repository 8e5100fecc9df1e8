%% Calls a function in a process of its own, and sees what else it does. Nothing here comes from purity's models.
-module(watch).
-export([prepare/1, attempt/3, effects/3, call/1, spawn_limited/1, assumes_settings/1]).

-define(MILLISECONDS, 1000).
-define(HEAP_WORDS, 4_000_000).

-define(EFFECTFUL_MODULES, [atomics, erts_internal, ets, os, persistent_term, prim_file, prim_net, prim_socket]).
-define(EFFECTFUL_BIFS, [
    alias, cancel_timer, date, display, erase, function_exported, get_keys, group_leader, is_process_alive, loaded,
    localtime, localtime_to_universaltime, memory, module_loaded, monitor, monotonic_time, nodes, now, open_port,
    port_command, port_info, process_flag, process_info, processes, put, register, registered, send_after, start_timer,
    statistics, system_flag, system_info, system_time, time, time_offset, timestamp, unique_integer, universaltime,
    universaltime_to_localtime, whereis
]).

%% Loads all the code first, since loading is an effect that only a first call has.
-spec prepare([file:filename()]) -> ok.
prepare(Folders) ->
    Beams = [Beam || Folder <- Folders, Beam <- filelib:wildcard("*.beam", Folder)],
    _ = [code:ensure_loaded(Module) || Module <- ?EFFECTFUL_MODULES ++ [list_to_atom(filename:rootname(B)) ||
        B <- Beams]],
    _ = code:is_loaded('Elixir.Protocol') =/= false andalso start_elixir(Folders),
    Warnings = [{'Elixir.IO', warn, '_'}, {'Elixir.IO', warn_once, '_'}],
    Marks = [{error_handler, undefined_function, 3}, {io_lib, test_modules_loaded, 3} | Warnings],
    Natives = [{M, F, A} || M <- ?EFFECTFUL_MODULES, {F, A} <- M:module_info(functions), is_effectful_native(M, F, A)],
    Patterns = [{os, type, 0} | Natives] ++ [{erlang, F, '_'} || F <- ?EFFECTFUL_BIFS] ++ Marks,
    lists:foreach(fun(Pattern) -> erlang:trace_pattern(Pattern, true, [local]) end, Patterns).

%% Each native function of those modules touches the world, but for a few that convert their arguments.
-spec is_effectful_native(module(), atom(), arity()) -> boolean().
is_effectful_native(erts_internal, Name, _) -> lists:member(hd(string:split(atom_to_list(Name), "_")),
    ["counters", "port"]);
is_effectful_native(prim_file, Name, _) -> lists:suffix("_nif", atom_to_list(Name));
is_effectful_native(ets, Name, _) when Name =:= is_compiled_ms; Name =:= match_spec_compile -> false;
is_effectful_native(Module, Name, Arity) -> erlang:is_builtin(Module, Name, Arity) orelse lists:prefix("nif_",
    atom_to_list(Name)).

%% Consolidates protocols, as Mix does: otherwise each dispatch asks the code server.
-spec start_elixir([file:filename()]) -> ok.
start_elixir(Folders) ->
    {ok, _} = application:ensure_all_started(elixir),
    Consolidate = fun(Protocol) ->
        Types = apply('Elixir.Protocol', extract_impls, [Protocol, Folders]),
        {ok, Binary} = apply('Elixir.Protocol', consolidate, [Protocol, Types]),
        {module, _} = code:load_binary(Protocol, "consolidated", Binary)
    end,
    lists:foreach(Consolidate, apply('Elixir.Protocol', extract_protocols, [Folders])).

%% What each list of arguments leads to. It gives up at the first that takes too much time or memory.
-spec attempt(module(), atom(), [[term()]]) -> [{[term()], {returned, term()} | raised}].
attempt(Module, Name, Candidates) ->
    Parent = self(),
    _ = isolated(fun() -> [Parent ! {tried, Args, call({Module, Name, Args})} || Args <- Candidates], done end, []),
    [{Args, Result} || {tried, Args, Result} <- flush()].

%% Tracing cannot see `self()` or `get/1`, and a new reference matters only if it is returned. So
%% the call is made twice, in processes with different dictionaries.
-spec effects({module(), atom(), [term()]}, [binary()], [pos_integer()]) -> [term()].
effects(Call, Assumes, Conditions) ->
    Dictionary = [{Key, make_ref()} || Key <- [a, b, ok, 1, '$ancestors', '$initial_call', '$logger_metadata$']],
    First = isolated(fun() -> call(Call) end, [call, send, 'receive', procs, ports]),
    Traced = [Event || Message <- flush(), Event <- event(Message)],
    Counts = fun(Event) -> not (only_raises(Event, Assumes) orelse First =:= {done, raised} andalso inspects(Event)) end,
    Events = [Event || Event <- lists:takewhile(Counts, Traced), not shapes_error(Event, First)],
    Second = isolated(fun() -> [put(Key, Value) || {Key, Value} <- Dictionary], call(Call) end, []),
    Differs = [{results_differ, A, B} || {done, A} <- [First], {done, B} <- [Second], not is_same(A, B, Assumes)],
    Callbacks = [lists:nth(Position, element(3, Call)) || Position <- Conditions],
    case lists:any(fun(Event) -> is_out_of_bounds(Event, Assumes, Callbacks) end, Events) of
        true -> [];
        false -> [Event || Event <- Events, not is_assumed(Event, Assumes), not is_unused(Event, Call)] ++ Differs
    end.

-spec is_same(term(), term(), [binary()]) -> boolean().
is_same(A, B, Assumes) ->
    Blurred = fun(Term) -> re:replace(io_lib:format("~w", [Term]), "#Ref<[0-9.]*>", "", [global, {return, binary}]) end,
    A =:= B orelse mentions(Assumes, "compiled patterns") andalso Blurred(A) =:= Blurred(B).

-spec call({module(), atom(), [term()]}) -> {returned, term()} | raised.
call({Module, Name, Args}) ->
    try {returned, apply(Module, Name, Args)} catch _:_ -> raised end.

-spec spawn_limited(fun(() -> term())) -> {pid(), reference()}.
spawn_limited(Work) ->
    Limit = {max_heap_size, maps:from_list([{size, ?HEAP_WORDS}, {error_logger, false},
        {include_shared_binaries, true}])},
    spawn_opt(Work, [monitor, Limit]).

-spec isolated(fun(() -> term()), [atom()]) -> term().
isolated(Work, Flags) ->
    {Pid, Monitor} = spawn_limited(fun() -> receive go -> exit({done, Work()}) end end),
    _ = Flags =/= [] andalso erlang:trace(Pid, true, Flags),
    Pid ! go,
    {ok, Timer} = timer:kill_after(?MILLISECONDS, Pid),
    receive
        {'DOWN', Monitor, process, Pid, Reason} ->
            _ = timer:cancel(Timer),
            Delivered = erlang:trace_delivered(all),
            receive {trace_delivered, all, Delivered} -> Reason end
    end.

-spec flush() -> [term()].
flush() ->
    receive Message -> [Message | flush()] after 0 -> [] end.

-spec event(term()) -> [term()].
event({trace, _, 'receive', go}) -> [];
event({trace, _, exit, _}) -> [];
event(Trace) -> [list_to_tuple(tl(tl(tuple_to_list(Trace))))].

%% On the way to some errors the runtime makes sure that code is loaded. Raising is a result.
%% Jason has a model, but is not installed here.
-spec only_raises(term(), [binary()]) -> boolean().
only_raises({call, {error_handler, _, ['Elixir.Jason' | _]}}, _) -> true;
only_raises({call, {error_handler, _, [Module | _]}}, _) -> erlang:module_loaded(Module);
only_raises({call, {io_lib, test_modules_loaded, _}}, Assumes) -> mentions(Assumes, "`io_lib` are loaded");
only_raises(_, _) -> false.

%% In a call that raises, this is where Elixir starts on the error's message, which is not charged.
-spec inspects(term()) -> boolean().
inspects({call, {persistent_term, get, [{'Elixir.Inspect.Opts', _} | _]}}) -> true;
inspects(_) -> false.

%% Nor is the stack trace that goes into an error.
-spec shapes_error(term(), term()) -> boolean().
shapes_error({call, {erlang, process_info, [_, current_stacktrace]}}, {done, raised}) -> true;
shapes_error(_, _) -> false.

%% Arguments that a verdict does not cover: those that its `assumes` or its conditions rule out.
-spec is_out_of_bounds(term(), [binary()], [term()]) -> boolean().
is_out_of_bounds({call, {error_handler, _, [Module | _]}}, Assumes, Callbacks) ->
    lists:member(Module, Callbacks) orelse mentions(Assumes, "a computed module")
        orelse mentions(Assumes, "calls no module");
is_out_of_bounds({call, {'Elixir.IO', _, _}}, Assumes, _) ->
    mentions(Assumes, "deprecated") orelse mentions(Assumes, "raised only");
is_out_of_bounds(_, _, _) -> false.

-spec is_assumed(term(), [binary()]) -> boolean().
is_assumed({call, {os, type, []}}, Assumes) -> mentions(Assumes, "operating system");
is_assumed({call, {erlang, system_info, [Key]}}, Assumes) when Key =:= os_type; Key =:= endian; Key =:= otp_release ->
    mentions(Assumes, "operating system");
is_assumed({call, {persistent_term, get, [{'Elixir.Inspect.Opts', _} | _]}}, Assumes) -> mentions(Assumes, "`inspect`");
is_assumed({call, {persistent_term, get, [{erl_features, _} | _]}}, Assumes) -> mentions(Assumes, "tokenizers");
is_assumed({call, {persistent_term, get, [elixir_config | _]}}, Assumes) -> mentions(Assumes, "tokenizers");
is_assumed({call, {ets, lookup, [elixir_config, {uri, _}]}}, Assumes) -> mentions(Assumes, "no default port");
is_assumed(_, _) -> false.

%% These read the time zone database for a default argument, and never use it for UTC.
-spec is_unused(term(), {module(), atom(), [term()]}) -> boolean().
is_unused({call, {ets, _, [ac_tab, {env, elixir, time_zone_database} | _]}}, {'Elixir.DateTime', Name, [_, _]}) ->
    Name =:= new orelse Name =:= 'new!';
is_unused(_, _) -> false.

%% Whether a verdict says that it holds only while nobody changes a setting, as an impure function may.
-spec assumes_settings([binary()]) -> boolean().
assumes_settings(Assumes) -> mentions(Assumes, "`inspect`") orelse mentions(Assumes, "no default port").

-spec mentions([binary()], string()) -> boolean().
mentions(Assumes, Words) -> lists:any(fun(Sentence) -> string:find(Sentence, Words) =/= nomatch end, Assumes).
