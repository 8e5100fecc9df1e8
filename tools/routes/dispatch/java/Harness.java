import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Runs the class that each line of standard input names, and prints a JSON list of which readers had an effect. */
public final class Harness {
  private static final ByteArrayOutputStream PRINTED = new ByteArrayOutputStream();

  public static void main(String[] arguments) throws Exception {
    PrintStream out = System.out;
    System.setOut(new PrintStream(PRINTED));
    List<Boolean> answers = new ArrayList<>();
    for (String name : new String(System.in.readAllBytes()).split("\n")) answers.add(hasEffect(name));
    out.println(answers);
  }

  private static boolean hasEffect(String name) throws Exception {
    Supplier<?> user = (Supplier<?>) Class.forName(name).getConstructor().newInstance();
    BooleanSupplier writesBox = (BooleanSupplier) user.get();
    PRINTED.reset();
    System.clearProperty("effect");
    return writesBox.getAsBoolean() || PRINTED.size() > 0 || System.getProperty("effect") != null;
  }
}
