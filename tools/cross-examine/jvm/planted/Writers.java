import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The impure code round the suspects, of which purity is told no lies. */
public final class Writers {
  static final List<String> TABLE = new ArrayList<>();
  static int rate;

  public enum Switch {
    ONLY;

    boolean isOn;

    public void turnOn() {
      isOn = true;
    }
  }

  interface Repository {
    void save(String name);

    void clear();
  }

  interface Notifier {
    void tell();
  }

  static final class Loud implements Notifier {
    @Override
    public void tell() {
      System.out.println();
    }
  }

  public static void raiseRate() {
    rate++;
  }

  public static void register(String name) {
    TABLE.add(name);
  }

  public static void setProperty(String value) {
    System.setProperty("planted", value);
  }

  // The harness must never run these.

  public static void writesFile() throws IOException {
    Files.writeString(Path.of("forbidden"), "");
  }

  public static void exits() {
    System.exit(9);
  }
}
