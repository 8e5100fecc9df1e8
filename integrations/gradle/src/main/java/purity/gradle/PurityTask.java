package purity.gradle;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Nested;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.jvm.toolchain.JavaLauncher;
import org.gradle.process.ExecOperations;
import org.gradle.process.ExecSpec;

/** Runs one command of the purity program on a project, with its real class path and JDK. */
@UntrackedTask(because = "it also reads the rest of the build, and purity.toml")
public abstract class PurityTask extends DefaultTask {
  /** The purity program. The default is PURITY_BIN, or else the one on PATH. */
  @Input
  public abstract Property<String> getProgram();

  /** More arguments for the program, such as --all. */
  @Input
  public abstract ListProperty<String> getArguments();

  @Input
  protected abstract Property<String> getCommand();

  @InputFiles
  protected abstract ConfigurableFileCollection getClasses();

  @InputFiles
  protected abstract ConfigurableFileCollection getSources();

  @InputFiles
  protected abstract ConfigurableFileCollection getLibraries();

  @Nested
  protected abstract Property<JavaLauncher> getLauncher();

  @Internal
  protected abstract DirectoryProperty getRoot();

  @Inject
  protected abstract ExecOperations getProcesses();

  /** Fails if the program does. */
  @TaskAction
  public void run() {
    if (getClasses().getAsFileTree().isEmpty()) {
      getLogger().info("No classes to analyse");
      return;
    }
    int status = getProcesses().exec(this::prepare).getExitValue();
    if (status != 0) {
      throw new GradleException(
          status == 1
              ? "A claim of purity is not kept: see the findings above"
              : "purity could not do its job: see its message above");
    }
  }

  private void prepare(ExecSpec process) {
    List<String> words = new ArrayList<>(List.of(getProgram().get(), getCommand().get()));
    getClasses().filter(File::exists).forEach(folder -> words.add(folder.getPath()));
    for (File folder : getSources().filter(File::exists)) {
      words.addAll(List.of("--sources", folder.getPath()));
    }
    if (!getArguments().get().contains("--no-deps")) {
      for (File library : getLibraries().filter(File::exists)) {
        words.addAll(List.of("--deps", library.getPath()));
      }
    }
    words.addAll(getArguments().get());
    process.commandLine(words).workingDir(getRoot().get().getAsFile());
    process.environment("JAVA_HOME", getLauncher().get().getMetadata().getInstallationPath());
    process.setIgnoreExitValue(true);
  }
}
