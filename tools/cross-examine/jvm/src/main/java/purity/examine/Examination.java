package purity.examine;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Locale;
import java.util.Optional;
import java.util.TimeZone;

/** Calls one method on equal arguments in two different worlds, and compares. */
final class Examination implements Runnable {
  private static final int TRIALS = 24;
  private static final int PATIENCE_MILLIS = 2000;

  /** Whether some call returned normally, and what caught the method out. */
  record Outcome(boolean returned, Optional<String> refutation) {}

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
  private volatile boolean returned;
  private volatile String refutation;

  private Examination(Method method) {
    this.method = method;
  }

  // A method that does not end can only be stopped from outside.
  @SuppressWarnings({"deprecation", "removal"})
  static Outcome of(Method method) throws InterruptedException {
    Examination examination = new Examination(method);
    final PrintStream out = System.out;
    final PrintStream err = System.err;
    Thread thread = new Thread(examination);
    thread.setUncaughtExceptionHandler((stopped, error) -> {});
    thread.start();
    thread.join(PATIENCE_MILLIS);
    while (thread.isAlive()) {
      thread.stop();
      thread.join(PATIENCE_MILLIS);
    }
    System.setOut(out);
    System.setErr(err);
    HOME.enter();
    return new Outcome(examination.returned, Optional.ofNullable(examination.refutation));
  }

  @Override
  public void run() {
    method.setAccessible(true);
    for (int seed = 0; seed < TRIALS && refutation == null; seed++) {
      Object[] first = inputs(seed);
      Object[] second = inputs(seed);
      // A constructor that the generator used may itself be impure.
      if (first == null || second == null || !Snapshot.of(first).equals(Snapshot.of(second))) {
        continue;
      }
      Snapshot atHome = call(first, HOME);
      long now = System.currentTimeMillis();
      while (seed == 0 && System.currentTimeMillis() == now) {
        Thread.onSpinWait();
      }
      // Where equality is identity, only the very same objects are equal arguments.
      if (atHome.difference(call(second, ABROAD)).isPresent()) {
        atHome.difference(call(first, ABROAD)).ifPresent(at -> refute("results differ at " + at));
      }
    }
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

  private Snapshot call(Object[] inputs, World world) {
    final Snapshot before = Snapshot.of(inputs);
    final Snapshot statics = Snapshot.ofStatics(method.getDeclaringClass());
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed));
    System.setErr(System.out);
    world.enter();
    final Object result = invoke(inputs);
    HOME.enter();
    if (printed.size() > 0) {
      refute("prints");
    }
    before.difference(Snapshot.of(inputs)).ifPresent(at -> refute("changes its input at " + at));
    statics
        .difference(Snapshot.ofStatics(method.getDeclaringClass()))
        .ifPresent(at -> refute("changes a static at " + at));
    return Snapshot.of(result);
  }

  private Object invoke(Object[] inputs) {
    try {
      Object result = method.invoke(inputs[0], (Object[]) inputs[1]);
      returned = true;
      return result;
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof VirtualMachineError || e.getCause() instanceof ThreadDeath) {
        throw (Error) e.getCause();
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
