package purity.gradle;

import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.plugins.JavaPluginExtension;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.jvm.toolchain.JavaToolchainService;

/** Gives each JVM project at or below this one the tasks purityCheck and purityReport. */
public final class PurityPlugin implements Plugin<Project> {
  @Override
  public void apply(Project top) {
    top.allprojects(
        project -> project.getPlugins().withType(JavaPlugin.class, java -> addTasks(project)));
  }

  private static void addTasks(Project project) {
    if (project.getTasks().getNames().contains("purityCheck")) {
      return;
    }
    register(project, "purityReport", "report", "Gives a verdict for each method.");
    TaskProvider<PurityTask> check =
        register(project, "purityCheck", "check", "Fails when a claim of purity is not kept.");
    project.getTasks().named("check").configure(task -> task.dependsOn(check));
  }

  private static TaskProvider<PurityTask> register(
      Project project, String name, String command, String description) {
    TaskProvider<PurityTask> provider = project.getTasks().register(name, PurityTask.class);
    provider.configure(
        task -> {
          task.setGroup("verification");
          task.setDescription(description);
          task.getCommand().set(command);
          describe(project, task);
        });
    return provider;
  }

  private static void describe(Project project, PurityTask task) {
    JavaPluginExtension java = project.getExtensions().getByType(JavaPluginExtension.class);
    SourceSet main = java.getSourceSets().getByName(SourceSet.MAIN_SOURCE_SET_NAME);
    JavaToolchainService toolchains = project.getExtensions().getByType(JavaToolchainService.class);
    task.getClasses().from(main.getOutput().getClassesDirs());
    task.getSources().from(main.getAllSource().getSourceDirectories());
    task.getLibraries().from(project.getConfigurations().getByName("runtimeClasspath"));
    task.getLibraries().from(main.getCompileClasspath());
    task.getLauncher().convention(toolchains.launcherFor(java.getToolchain()));
    task.getRoot().set(project.getRootDir());
    task.getProgram()
        .convention(project.getProviders().environmentVariable("PURITY_BIN").orElse("purity"));
    // A writer or an implementation may be in any project of the build.
    Callable<Object> allClasses =
        () ->
            project.getRootProject().getAllprojects().stream()
                .filter(other -> other.getPlugins().hasPlugin(JavaPlugin.class))
                .map(other -> other.getTasks().named(JavaPlugin.CLASSES_TASK_NAME))
                .collect(Collectors.toList());
    task.dependsOn(allClasses);
  }
}
