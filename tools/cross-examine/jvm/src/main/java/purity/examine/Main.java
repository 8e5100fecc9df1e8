package purity.examine;

import com.google.gson.Gson;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Examines each method that a report calls pure. Arguments: the report, then a class path.
 *
 * <p>Only the end of its process stops a method for certain, so the calls are made by a {@link
 * Worker}, which is started again after each method that takes too much time or memory.
 */
public final class Main {
  private static final Path LOG = Path.of("worker.log");

  private Main() {}

  private record Report(List<Function> functions) {}

  private record Function(String id, String name, String verdict, List<String> assumes) {}

  /** Exits with 1 if any method is refuted, or if none could be run. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Gson gson = new Gson();
    List<Worker.Subject> subjects = subjects(Files.readString(Path.of(arguments[0])));
    Path list = Files.write(Path.of("subjects"), subjects.stream().map(gson::toJson).toList());
    List<String> classPath = Arrays.asList(arguments).subList(1, arguments.length);
    int next = 0;
    int executed = 0;
    List<String> stopped = new ArrayList<>();
    List<String> refutations = new ArrayList<>();
    while (next < subjects.size()) {
      Process worker = start(list, next, classPath);
      try (BufferedReader lines = worker.inputReader()) {
        for (String line = lines.readLine(); line != null; line = lines.readLine(), next++) {
          Examination.Outcome outcome = gson.fromJson(line, Examination.Outcome.class);
          executed += outcome.returned() ? 1 : 0;
          if (outcome.refutation() != null) {
            refutations.add(subjects.get(next).id() + ": " + outcome.refutation());
          }
        }
      }
      if (worker.waitFor() == Worker.OVER_LIMIT) {
        stopped.add(subjects.get(next++).id());
      } else if (next < subjects.size()) {
        throw new IllegalStateException(subjects.get(next).id() + ": " + Files.readString(LOG));
      }
    }
    System.out.printf(
        "%d methods judged pure, %d ran to a result, %d stopped at a limit, %d refuted%n",
        subjects.size(), executed, stopped.size(), refutations.size());
    stopped.forEach(id -> System.out.println("stopped: " + id));
    refutations.forEach(System.out::println);
    System.exit(refutations.isEmpty() && executed > 0 ? 0 : 1);
  }

  private static List<Worker.Subject> subjects(String report) {
    return new Gson()
        .fromJson(report, Report.class).functions().stream()
            .filter(function -> function.verdict().equals("pure"))
            .filter(function -> !function.name().startsWith("<"))
            .map(function -> new Worker.Subject(function.id(), function.name(), function.assumes()))
            .toList();
  }

  private static Process start(Path list, int first, List<String> classPath) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"));
    command.add("-XX:+DisplayVMOutputToStderr");
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Worker.class.getName()));
    command.addAll(List.of(list.toString(), Integer.toString(first)));
    command.addAll(classPath);
    return new ProcessBuilder(command).redirectError(LOG.toFile()).start();
  }
}
