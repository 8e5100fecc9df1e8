package purity.maven;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;

/** Runs one command of the purity program on a module. */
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

  @Inject private ToolchainManager toolchains;

  abstract String command();

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    List<String> sources = sourceRoots();
    if (skip || sources.isEmpty()) {
      getLog().info(skip ? "Skipped" : "No sources to analyse");
      return;
    }
    int status = run(commandLine(sources));
    if (status == 1) {
      throw new MojoFailureException("A claim of purity is not kept: see the findings above");
    }
    if (status != 0) {
      throw new MojoExecutionException("purity could not do its job: see its message above");
    }
  }

  private List<String> sourceRoots() {
    List<String> roots = new ArrayList<>(project.getCompileSourceRoots());
    roots.add(new File(project.getBasedir(), "src/main/kotlin").getPath());
    roots.removeIf(root -> !new File(root).isDirectory());
    return roots;
  }

  private List<String> commandLine(List<String> sources) {
    String program = executable == null || executable.isEmpty() ? "purity" : executable;
    List<String> words =
        new ArrayList<>(List.of(program, command(), project.getBuild().getOutputDirectory()));
    for (String root : sources) {
      words.addAll(List.of("--sources", root));
    }
    if (!arguments.contains("--no-deps")) {
      for (Artifact artifact : project.getArtifacts()) {
        if (artifact.getArtifactHandler().isAddedToClasspath()) {
          words.addAll(List.of("--deps", artifact.getFile().getPath()));
        }
      }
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
        new ProcessBuilder(commandLine).directory(project.getBasedir()).redirectErrorStream(true);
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
