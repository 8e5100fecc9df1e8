package purity.examine;

import com.google.gson.Gson;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Examines each method that purity calls pure: alone, and then with the impure ones running between
 * its calls. Arguments: the JSON of an {@code explain} of every method, and a class path.
 *
 * <p>Only the end of its process stops a method for certain, so the calls are made by a {@link
 * Worker}, which is started again without each method that takes too much time or memory.
 */
public final class Main {
  private static final Path LOG = Path.of("worker.log");

  private final String report;
  private final String classPath;
  private final Map<String, Examination.Outcome> examined = new TreeMap<>();
  private final Set<String> stopped = new TreeSet<>();
  private Stirring.Outcome stirred;

  private Main(String report, String classPath) {
    this.report = report;
    this.classPath = classPath;
  }

  /** Exits with 1 if any method is refuted, or if none could be run. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Main main = new Main(arguments[0], arguments[1]);
    main.finish("examine", main.examined.keySet());
    main.finish("stir", Set.of());
    System.exit(main.summarise() ? 0 : 1);
  }

  private void finish(String job, Set<String> done) throws IOException, InterruptedException {
    Gson gson = new Gson();
    while (true) {
      Set<String> leftOut = new HashSet<>(done);
      leftOut.addAll(stopped);
      Process worker = start(job, Files.write(Path.of("left-out"), leftOut));
      String running = null;
      try (BufferedReader lines = worker.inputReader()) {
        for (String text = lines.readLine(); text != null; text = lines.readLine()) {
          Worker.Line line = gson.fromJson(text, Worker.Line.class);
          if (line.running() != null) {
            running = line.running();
          } else if (line.examined() != null) {
            examined.put(running, line.examined());
          } else {
            stirred = line.stirred();
          }
        }
      }
      if (worker.waitFor() == 0) {
        return;
      }
      if (worker.exitValue() != Worker.OVER_LIMIT || running == null) {
        throw new IllegalStateException(running + ": " + Files.readString(LOG));
      }
      stopped.add(running);
    }
  }

  private boolean summarise() throws IOException {
    List<Verdict> methods =
        Verdict.read(Path.of(report)).stream().filter(Verdict::isMethod).toList();
    List<String> readers =
        methods.stream().filter(Verdict::onlyReadsState).map(Verdict::id).toList();
    Map<String, String> refutations = new TreeMap<>(stirred.changed());
    refutations.keySet().retainAll(examined.keySet());
    examined.forEach(
        (id, outcome) -> {
          if (outcome.refutation() != null) {
            refutations.put(id, outcome.refutation());
          }
        });
    long executed = examined.values().stream().filter(Examination.Outcome::returned).count();
    System.out.printf(
        "%d methods judged pure, %d ran to a result, %d refuted; %d impure methods ran between,"
            + " and changed %d of %d known readers of state%n",
        methods.stream().filter(Verdict::isPure).count(),
        executed,
        refutations.size(),
        stirred.writers(),
        readers.stream().filter(stirred.changed()::containsKey).count(),
        readers.size());
    stopped.forEach(id -> System.out.println("stopped at a limit: " + id));
    refutations.forEach((id, reason) -> System.out.println("refuted " + id + ": " + reason));
    return refutations.isEmpty() && executed > 0;
  }

  private Process start(String job, Path leftOut) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-Xmx1g", "-XX:+ExitOnOutOfMemoryError"));
    command.add("-XX:+DisplayVMOutputToStderr");
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Worker.class.getName()));
    command.addAll(List.of(job, report, leftOut.toString(), classPath));
    Process worker = new ProcessBuilder(command).redirectError(LOG.toFile()).start();
    worker.getOutputStream().close();
    return worker;
  }
}
