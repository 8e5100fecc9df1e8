package purity.examine;

import com.google.gson.Gson;
import com.google.gson.annotations.SerializedName;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** What purity says of one method or constructor. */
record Verdict(
    String id,
    String name,
    String language,
    @SerializedName("public") boolean isPublic,
    String verdict,
    boolean complete,
    @SerializedName("side_effect_free") Boolean sideEffectFree,
    List<Effect> effects,
    List<Effect> lost,
    List<String> assumes) {

  record Effect(@SerializedName("class") String kind) {}

  private record Report(List<Verdict> functions) {}

  private static final Set<String> STATE = Set.of("mutable_state", "system");

  /** None of these leaves the JVM. Exiting and starting a program or a thread are `process`. */
  private static final Set<String> SAFE =
      Set.of("mutable_state", "system", "mutation", "io", "random", "time");

  /** An application's scripts are left out. */
  static List<Verdict> read(Path report) throws IOException {
    try (Reader reader = Files.newBufferedReader(report)) {
      return new Gson().fromJson(reader, Report.class).functions().stream()
          .filter(function -> !function.language().endsWith("script"))
          .toList();
    }
  }

  String owner() {
    return id.substring(0, id.indexOf("." + name + "("));
  }

  boolean isMethod() {
    return !name.startsWith("<");
  }

  boolean isConditional() {
    return verdict.equals("conditional");
  }

  /** A condition keeps a claim, so it is on trial too. */
  boolean isPure() {
    return verdict.equals("pure") || isConditional();
  }

  /** Whether all that it does is known, and can be let happen. */
  boolean isSafe() {
    return hasOnly(SAFE);
  }

  boolean onlyReadsState() {
    return !isPure() && Boolean.TRUE.equals(sideEffectFree) && hasOnly(STATE);
  }

  /** Calling a private method out of turn could change what is in truth a constant. */
  boolean isWriter() {
    return isPublic && isSafe() && !isPure() && !onlyReadsState();
  }

  boolean mayWriteGlobals() {
    return effects.stream().anyMatch(effect -> STATE.contains(effect.kind()));
  }

  private boolean hasOnly(Set<String> kinds) {
    return complete
        && lost.isEmpty()
        && effects.stream().allMatch(effect -> kinds.contains(effect.kind()));
  }
}
