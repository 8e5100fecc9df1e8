%% Reads what purity says of functions.
-module(verdicts).
-export([read/1, mfa/1, is_pure/1, is_safe/1, only_reads_state/1]).
-export_type([verdict/0]).

-type verdict() :: #{binary() => term()}.

-define(STATE, [<<"ets">>, <<"mutable_state">>, <<"persistent_term">>, <<"process_dictionary">>, <<"system">>]).

%% The public functions in a file of JSON, but for an application's scripts.
-spec read(file:filename()) -> [verdict()].
read(File) ->
    {ok, Json} = file:read_file(File),
    #{<<"functions">> := Functions} = json:decode(Json),
    [Function || #{<<"public">> := true, <<"language">> := Language} = Function <- Functions,
        lists:member(Language, [<<"elixir">>, <<"erlang">>, <<"gleam">>])].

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

-spec is_pure(verdict()) -> boolean().
is_pure(#{<<"verdict">> := Verdict}) -> Verdict =:= <<"pure">> orelse Verdict =:= <<"conditional">>.

%% An impure function of which all is known, and whose effects stay inside the runtime. A message may ask for anything.
-spec is_safe(verdict()) -> boolean().
is_safe(Verdict) -> has_only(Verdict, [<<"io">>, <<"random">>, <<"time">> | ?STATE]).

-spec only_reads_state(verdict()) -> boolean().
only_reads_state(#{<<"side_effect_free">> := Free} = Verdict) -> Free =:= true andalso has_only(Verdict, ?STATE).

-spec has_only(verdict(), [binary()]) -> boolean().
has_only(#{<<"complete">> := true, <<"lost">> := [], <<"effects">> := [_ | _] = Effects}, Classes) ->
    lists:all(fun(#{<<"class">> := Class}) -> lists:member(Class, Classes) end, Effects);
has_only(_, _) -> false.
