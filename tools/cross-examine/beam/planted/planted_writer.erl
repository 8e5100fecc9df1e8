%% Writes what `planted_state:setting/0` reads.
-module(planted_writer).
-export([set/1]).

-spec set(term()) -> term().
set(Value) -> put(planted_setting, Value).
