package purity.maven;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;

/** Runs one command of the purity program on the whole reactor, when its last module is built. */
abstract class PurityMojo extends AbstractMojo {
  /** The purity program. The default is PURITY_BIN, or else the one on PATH. */
  @Parameter(property = "purity.executable", defaultValue = "${env.PURITY_BIN}")
  private String executable;

  /** More arguments for the program, such as --all. */
  @Parameter(property = "purity.arguments")
  private List<String> arguments = new ArrayList<>();

  /** Does nothing. */
  @Parameter(property = "purity.skip", defaultValue = "false")
  private boolean skip;

  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  private MavenProject project;

  @Parameter(defaultValue = "${session}", readonly = true, required = true)
  private MavenSession session;

  @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
  private MojoExecution execution;

  @Inject private ToolchainManager toolchains;

  abstract String command();

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    if (skip) {
      getLog().info("Skipped");
    }
    List<Part> modules = arrive(skip ? Part.NONE : Part.of(project));
    List<List<Part>> groups = Part.withAgreeingVersions(modules);
    boolean missesModules = !modules.isEmpty() && modules.size() < session.getProjects().size();
    if (!skip && groups.isEmpty() && missesModules) {
      throw new MojoExecutionException(
          "No module with code has this goal: declare the plugin in a POM that they inherit");
    }
    int status = 0;
    for (List<Part> group : groups) {
      status = Math.max(status, run(commandLine(group)));
    }
    if (status == 1) {
      throw new MojoFailureException("A claim of purity is not kept: see the findings above");
    }
    if (status != 0) {
      throw new MojoExecutionException("purity could not do its job: see its message above");
    }
  }

  /** Notes that this module is ready. The last to arrive gets them all, and the others none. */
  private List<Part> arrive(Part own) {
    String key = "purity " + command() + " " + execution.getExecutionId();
    List<Part> modules = new ArrayList<>();
    synchronized (session.getRequest()) {
      project.setContextValue(key, own);
      for (MavenProject other : session.getProjects()) {
        Object ready = other.getContextValue(key);
        if (ready instanceof Part) {
          modules.add((Part) ready);
        } else if (ready == null && runsIn(other)) {
          getLog().info("Waits for the rest of the reactor");
          return List.of();
        }
      }
    }
    // A module with other dependencies for this plugin has other classes for it too.
    if (session.getProjects().stream().anyMatch(other -> isForeign(other.getContextValue(key)))) {
      throw new IllegalStateException("All modules must declare the same version of this plugin");
    }
    return modules;
  }

  private static boolean isForeign(Object ready) {
    return ready != null && !(ready instanceof Part);
  }

  private boolean runsIn(MavenProject other) {
    Plugin plugin = other.getPlugin(execution.getPlugin().getKey());
    PluginExecution bound =
        plugin == null ? null : plugin.getExecutionsAsMap().get(execution.getExecutionId());
    return execution.getSource() == MojoExecution.Source.CLI
        || bound != null && bound.getGoals().contains(command()) && isInThisPhase(bound);
  }

  private boolean isInThisPhase(PluginExecution bound) {
    String phase = bound.getPhase();
    return execution
        .getLifecyclePhase()
        .equals(phase == null ? execution.getMojoDescriptor().getPhase() : phase);
  }

  private List<String> commandLine(List<Part> modules) {
    String program = executable == null || executable.isEmpty() ? "purity" : executable;
    List<String> words = new ArrayList<>(List.of(program, command()));
    Set<String> jars = new LinkedHashSet<>();
    for (Part module : modules) {
      words.add(module.path);
      module.sources.forEach(root -> words.addAll(List.of("--sources", root)));
      jars.addAll(module.jars.values());
    }
    if (!arguments.contains("--no-deps")) {
      jars.forEach(jar -> words.addAll(List.of("--deps", jar)));
    }
    words.addAll(arguments);
    return words;
  }

  /** The JDK that the module is compiled with. */
  private String javaHome() {
    Toolchain toolchain = toolchains.getToolchainFromBuildContext("jdk", session);
    String java = toolchain == null ? null : toolchain.findTool("java");
    return java == null
        ? System.getProperty("java.home")
        : new File(java).getParentFile().getParent();
  }

  private int run(List<String> commandLine) throws MojoExecutionException {
    Process process = start(commandLine);
    try (BufferedReader output =
        new BufferedReader(
            new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))) {
      List<String> lines = new ArrayList<>();
      output.lines().forEach(lines::add);
      int status = process.waitFor();
      lines.forEach(status == 0 ? getLog()::info : getLog()::error);
      return status;
    } catch (IOException e) {
      throw new MojoExecutionException("Cannot read purity's output", e);
    } catch (InterruptedException e) {
      process.destroy();
      Thread.currentThread().interrupt();
      throw new MojoExecutionException("Interrupted", e);
    }
  }

  private Process start(List<String> commandLine) throws MojoExecutionException {
    ProcessBuilder builder =
        new ProcessBuilder(commandLine)
            .directory(new File(session.getExecutionRootDirectory()))
            .redirectErrorStream(true);
    builder.environment().put("JAVA_HOME", javaHome());
    try {
      return builder.start();
    } catch (IOException e) {
      throw new MojoExecutionException(
          "Cannot run `"
              + commandLine.get(0)
              + "`. Install purity from a checkout of its repository, with"
              + " `cargo install --locked --path crates/purity_cli`, or set PURITY_BIN to its path",
          e);
    }
  }
}
