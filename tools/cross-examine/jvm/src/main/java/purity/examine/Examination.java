package purity.examine;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.function.Predicate;

/** Calls one method on the same arguments in two different worlds, and compares. */
final class Examination {
  private static final int TRIALS = 24;
  private static final int FEWEST_TRIALS = 6;

  /** No further trial of a method starts after this long, once one has returned. */
  private static final long BUDGET_NANOS = 50_000_000;

  /** Whether some call returned normally, and what caught the method out, or null. */
  record Outcome(boolean returned, String refutation) {}

  private record World(Locale locale, String zone) {
    void enter() {
      Locale.setDefault(locale);
      TimeZone.setDefault(TimeZone.getTimeZone(zone));
    }
  }

  private static final World HOME = new World(Locale.US, "UTC");

  /** It has its own casing of "i", its own digits, and a zone that is not a whole hour away. */
  private static final World ABROAD =
      new World(Locale.forLanguageTag("tr-TR-u-nu-arab"), "Asia/Kathmandu");

  private final Predicate<Field> isAssumed;
  private boolean returned;
  private String refutation;

  private Examination(List<String> assumes) {
    isAssumed = Excuses.assumesWorkingSpace(assumes) ? Excuses::isWorkingSpace : field -> false;
  }

  static Outcome of(Verdict verdict, Library library) {
    Method method = library.find(verdict).orElse(null);
    if (method == null || Excuses.breaksCondition(verdict)) {
      return new Outcome(false, null);
    }
    Examination examination = new Examination(verdict.assumes());
    long deadline = System.nanoTime() + BUDGET_NANOS;
    for (int seed = 0; seed < TRIALS && examination.refutation == null; seed++) {
      if (seed >= FEWEST_TRIALS && examination.returned && System.nanoTime() > deadline) {
        break;
      }
      try {
        HOME.enter();
        Call.of(method, new Generator(seed, library, verdict.isConditional()))
            .ifPresent(examination::trial);
      } catch (StackOverflowError e) {
        // How deep a call gets is not its result.
      }
    }
    HOME.enter();
    return new Outcome(examination.returned, examination.refutation);
  }

  private void trial(Call call) {
    boolean isFirst = !returned;
    Snapshot result = watch(call, HOME, isAssumed.or(Excuses::mayBeCache));
    long now = System.currentTimeMillis();
    while (isFirst && System.currentTimeMillis() == now) {
      Thread.onSpinWait();
    }
    Snapshot again = watch(call, ABROAD, isAssumed);
    result.difference(again).ifPresent(at -> refute("results differ at " + at));
  }

  private Snapshot watch(Call call, World world, Predicate<Field> isExcused) {
    final Class<?> owner = call.method().getDeclaringClass();
    final Snapshot before = Snapshot.of(call.inputs(), isExcused);
    final Snapshot statics = Snapshot.ofStatics(owner, isExcused);
    final long printed = Console.written();
    StandIn.takeStranger();
    world.enter();
    final Call.Result result = call.make();
    HOME.enter();
    if (result.value() instanceof StackOverflowError error) {
      throw error;
    }
    returned |= result.returned();
    if (Console.written() != printed) {
      refute("prints");
    }
    StandIn.takeStranger()
        .ifPresent(called -> refute("calls " + Library.id(called) + ", which nothing implements"));
    before
        .difference(Snapshot.of(call.inputs(), isExcused))
        .ifPresent(at -> refute("changes its input at " + at));
    statics
        .difference(Snapshot.ofStatics(owner, isExcused))
        .ifPresent(at -> refute("changes a static at " + at));
    // What only shapes the message of an error that is thrown is not charged.
    return Snapshot.ofValue(result.returned() ? result.value() : result.value().getClass());
  }

  private void refute(String reason) {
    refutation = refutation == null ? reason : refutation;
  }
}
