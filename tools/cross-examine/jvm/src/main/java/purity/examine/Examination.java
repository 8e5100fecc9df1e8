package purity.examine;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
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

  private final Method method;
  private final Predicate<Field> isAssumed;
  private boolean returned;
  private String refutation;

  private Examination(Method method, List<String> assumes) {
    this.method = method;
    isAssumed = Excuses.assumesWorkingSpace(assumes) ? Excuses::isWorkingSpace : field -> false;
  }

  static Outcome of(Method method, List<String> assumes) {
    Examination examination = new Examination(method, assumes);
    method.setAccessible(true);
    long deadline = System.nanoTime() + BUDGET_NANOS;
    for (int seed = 0; seed < TRIALS && examination.refutation == null; seed++) {
      if (seed >= FEWEST_TRIALS && examination.returned && System.nanoTime() > deadline) {
        break;
      }
      try {
        examination.trial(seed);
      } catch (StackOverflowError e) {
        // How deep a call gets is not its result.
      }
    }
    HOME.enter();
    return new Outcome(examination.returned, examination.refutation);
  }

  private void trial(int seed) {
    Object[] inputs = inputs(seed);
    if (inputs == null) {
      return;
    }
    Snapshot result = call(inputs, HOME, isAssumed.or(Excuses::mayBeCache));
    long now = System.currentTimeMillis();
    while (seed == 0 && System.currentTimeMillis() == now) {
      Thread.onSpinWait();
    }
    Snapshot again = call(inputs, ABROAD, isAssumed);
    result.difference(again).ifPresent(at -> refute("results differ at " + at));
  }

  /** The receiver and the arguments, or null if they cannot be made. */
  private Object[] inputs(int seed) {
    HOME.enter();
    Generator generator = new Generator(seed);
    boolean isStatic = Modifier.isStatic(method.getModifiers());
    Object receiver = isStatic ? null : generator.value(method.getDeclaringClass());
    Object[] arguments = generator.values(method.getGenericParameterTypes());
    return isStatic || receiver != null ? new Object[] {receiver, arguments} : null;
  }

  private Snapshot call(Object[] inputs, World world, Predicate<Field> isExcused) {
    final Snapshot before = Snapshot.of(inputs, isExcused);
    final Snapshot statics = Snapshot.ofStatics(method.getDeclaringClass(), isExcused);
    final long printed = Console.written();
    world.enter();
    final Object result = invoke(inputs);
    HOME.enter();
    if (Console.written() != printed) {
      refute("prints");
    }
    before
        .difference(Snapshot.of(inputs, isExcused))
        .ifPresent(at -> refute("changes its input at " + at));
    statics
        .difference(Snapshot.ofStatics(method.getDeclaringClass(), isExcused))
        .ifPresent(at -> refute("changes a static at " + at));
    return Snapshot.ofValue(result);
  }

  private Object invoke(Object[] inputs) {
    try {
      Object result = method.invoke(inputs[0], (Object[]) inputs[1]);
      returned = true;
      return result;
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof StackOverflowError error) {
        throw error;
      }
      return e.getCause();
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private void refute(String reason) {
    refutation = refutation == null ? reason : refutation;
  }
}
