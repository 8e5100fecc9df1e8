package purity.maven;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.project.MavenProject;

/** What the program needs to know of one module. */
final class Part {
  /** One with nothing to analyse. */
  static final Part NONE = new Part("", List.of(), Map.of());

  final String path;
  final List<String> sources;

  /** By artifact, whatever its version. */
  final Map<String, String> jars;

  private Part(String path, List<String> sources, Map<String, String> jars) {
    this.path = path;
    this.sources = sources;
    this.jars = jars;
  }

  static Part of(MavenProject project) {
    List<String> sources = new ArrayList<>(project.getCompileSourceRoots());
    sources.add(new File(project.getBasedir(), "src/main/kotlin").getPath());
    sources.removeIf(root -> !new File(root).isDirectory());
    Map<String, String> jars = new LinkedHashMap<>();
    for (Artifact artifact : project.getArtifacts()) {
      if (artifact.getArtifactHandler().isAddedToClasspath()) {
        jars.put(artifact.getDependencyConflictId(), artifact.getFile().getPath());
      }
    }
    File classes = new File(project.getBuild().getOutputDirectory());
    if (holds(classes, ".*\\.class")) {
      return new Part(classes.getPath(), sources, jars);
    }
    // The program tells a module that is not compiled from one whose sources make no class.
    boolean hasCode =
        sources.stream().anyMatch(root -> holds(new File(root), "[^-]*\\.(java|kt)"));
    return hasCode ? new Part(project.getBasedir().getPath(), sources, jars) : NONE;
  }

  private static boolean holds(File file, String pattern) {
    File[] children = file.listFiles();
    return children == null
        ? file.getName().matches(pattern)
        : Arrays.stream(children).anyMatch(child -> holds(child, pattern));
  }

  /** One run has room for one version of each artifact, which nearly always makes one group. */
  static List<List<Part>> withAgreeingVersions(List<Part> modules) {
    List<List<Part>> groups = new ArrayList<>();
    for (Part module : modules) {
      if (module != NONE) {
        groups.stream()
            .filter(group -> group.stream().allMatch(module::agreesWith))
            .findFirst()
            .ifPresentOrElse(
                group -> group.add(module), () -> groups.add(new ArrayList<>(List.of(module))));
      }
    }
    return groups;
  }

  private boolean agreesWith(Part other) {
    return jars.entrySet().stream()
        .allMatch(
            jar -> other.jars.getOrDefault(jar.getKey(), jar.getValue()).equals(jar.getValue()));
  }
}
