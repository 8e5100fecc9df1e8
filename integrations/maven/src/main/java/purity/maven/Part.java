package purity.maven;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.project.MavenProject;

/** What the program needs to know of one module. */
final class Part {
  /** One with nothing to analyse. */
  static final Part NONE = new Part("", List.of(), Map.of(), Set.of());

  final String path;
  final List<String> sources;

  /** By artifact, whatever its version. */
  final Map<String, String> jars;

  private final Set<String> classes;

  private Part(String path, List<String> sources, Map<String, String> jars, Set<String> classes) {
    this.path = path;
    this.sources = sources;
    this.jars = jars;
    this.classes = classes;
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
    File output = new File(project.getBuild().getOutputDirectory());
    Set<String> classes = filesIn(output, "", "[^-]*\\.class").collect(Collectors.toSet());
    if (!classes.isEmpty()) {
      return new Part(output.getPath(), sources, jars, classes);
    }
    // The program tells a module that is not compiled from one whose sources make no class.
    boolean hasCode =
        sources.stream().flatMap(it -> filesIn(new File(it), "", "[^-]*\\.(java|kt)")).count() > 0;
    return hasCode ? new Part(project.getBasedir().getPath(), sources, jars, classes) : NONE;
  }

  private static Stream<String> filesIn(File file, String path, String pattern) {
    File[] children = file.listFiles();
    return children == null
        ? Stream.of(path).filter(it -> file.getName().matches(pattern))
        : Arrays.stream(children).flatMap(it -> filesIn(it, path + "/" + it.getName(), pattern));
  }

  /** One run has room for one version of each artifact and class. That mostly makes one group. */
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
    return Collections.disjoint(classes, other.classes)
        && jars.keySet().stream()
            .allMatch(key -> !other.jars.containsKey(key) || same(other, key));
  }

  private boolean same(Part other, String artifact) {
    return jars.get(artifact).equals(other.jars.get(artifact));
  }
}
