package purity.examine;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Runs impure methods, and sees whether calls that were made before now give other results. */
final class Stirring {
  private static final int TRIES = 12;
  private static final int CALLS_KEPT = 2;
  private static final int WRITES = 4;

  /** A writer's own class is tried again after each call, and all the others this often in all. */
  private static final int FULL_CHECKS = 12;

  /** How many writers returned, and what changed the result of each method that did change. */
  record Outcome(int writers, Map<String, String> changed) {}

  /** The result itself is kept, so that a part which both results share is equal in both. */
  private record Witness(Verdict verdict, Call call, Snapshot inputs, Object result) {
    Optional<String> difference() {
      Call.Result again = call.make();
      boolean isComparable =
          !(again.value() instanceof StackOverflowError)
              && inputs.difference(Snapshot.ofValue(call.inputs())).isEmpty();
      return isComparable
          ? Snapshot.ofValue(result).difference(Snapshot.ofValue(again.value()))
          : Optional.empty();
    }
  }

  private final Library library;
  private final Consumer<Verdict> announce;
  private final Map<String, List<Witness>> witnesses = new LinkedHashMap<>();
  private final Map<String, String> changed = new LinkedHashMap<>();

  private Stirring(Library library, Consumer<Verdict> announce) {
    this.library = library;
    this.announce = announce;
  }

  /**
   * Methods that are known to read state are repeated too: that some of them change shows that the
   * writers have effect. {@code announce} is told of each method before it runs.
   */
  static Outcome of(Library library, List<Verdict> methods, Consumer<Verdict> announce) {
    Stirring stirring = new Stirring(library, announce);
    methods.stream().filter(it -> it.isPure() || it.onlyReadsState()).forEach(stirring::remember);
    List<Verdict> writers = methods.stream().filter(Verdict::isWriter).toList();
    int every = Math.max(1, writers.size() / FULL_CHECKS);
    int ran = 0;
    for (int at = 1; at <= writers.size(); at++) {
      Verdict writer = writers.get(at - 1);
      ran += stirring.write(writer) ? 1 : 0;
      if (at % every == 0 || at == writers.size()) {
        for (String owner : stirring.witnesses.keySet()) {
          stirring.check(owner, writer.id() + " or one before it");
        }
      }
    }
    return new Outcome(ran, stirring.changed);
  }

  private List<Call> calls(Verdict verdict) {
    announce.accept(verdict);
    return library.find(verdict).stream()
        .flatMap(
            method ->
                IntStream.range(0, TRIES)
                    .mapToObj(seed -> new Generator(seed, library, verdict.isConditional()))
                    .flatMap(generator -> Call.of(method, generator).stream()))
        .toList();
  }

  private void remember(Verdict reader) {
    List<Witness> kept = new ArrayList<>();
    for (Call call : calls(reader)) {
      Call.Result result = kept.size() < CALLS_KEPT ? call.make() : null;
      if (result != null && result.returned()) {
        kept.add(new Witness(reader, call, Snapshot.ofValue(call.inputs()), result.value()));
      }
    }
    // A result that differs with nothing between the calls shows nothing about writers.
    kept.removeIf(witness -> witness.difference().isPresent());
    witnesses.computeIfAbsent(reader.owner(), owner -> new ArrayList<>()).addAll(kept);
  }

  private boolean write(Verdict writer) {
    int returned = 0;
    for (Call call : calls(writer)) {
      announce.accept(writer);
      if (returned < WRITES && call.make().returned()) {
        returned++;
        if (writer.mayWriteGlobals()) {
          check(writer.owner(), writer.id());
        }
      }
    }
    return returned > 0;
  }

  private void check(String owner, String writer) {
    for (Witness witness : witnesses.getOrDefault(owner, List.of())) {
      String id = witness.verdict().id();
      if (!changed.containsKey(id)) {
        announce.accept(witness.verdict());
        witness
            .difference()
            .ifPresent(at -> changed.put(id, "results differ at " + at + ", since " + writer));
      }
    }
  }
}
