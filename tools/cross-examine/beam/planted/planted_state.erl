%% Readers that tracing cannot catch, and that give the same result until a writer has run.
-module(planted_state).
-export([honest/0, is_seeded/0, seed/0, is_raised/0, hoist/0, lower/0, setting/0, forbidden/0]).

-spec honest() -> ok.
honest() -> ok.

-spec is_seeded() -> boolean().
is_seeded() -> get(rand_seed) =/= undefined.

-spec seed() -> term().
seed() -> rand:seed(exsss, 1).

%% Once both its writers have run, this is as it was.
-spec is_raised() -> boolean().
is_raised() -> get(planted_flag) =:= true.

-spec hoist() -> term().
hoist() -> put(planted_flag, true).

-spec lower() -> term().
lower() -> erase(planted_flag).

%% Its writer is in another module.
-spec setting() -> term().
setting() -> get(planted_setting).

%% The harness must never run this.
-spec forbidden() -> term().
forbidden() -> file:write_file("forbidden", "").
