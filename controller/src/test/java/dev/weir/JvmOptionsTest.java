package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class JvmOptionsTest {
  /** A command that names its class in full. */
  private static final Pattern NAMED = Pattern.compile("CompileCommand=\\w+,([\\w.$]+)::([\\w*]+)");

  /** The JVM passes over a name that matches nothing, and the method is then only slow. */
  @Test
  void everyMethodThatIsNamedForTheCompilerExists() throws IOException, ClassNotFoundException {
    String options = Files.readString(Programs.ROOT.resolve("config/jvm.options"));
    List<MatchResult> commands = NAMED.matcher(options).results().toList();

    assertThat(commands).hasSizeGreaterThan(10);
    for (MatchResult command : commands) {
      Class<?> named = Class.forName(command.group(1), false, getClass().getClassLoader());
      assertThat(named.getDeclaredMethods())
          .as(command.group())
          .extracting(Method::getName)
          .anyMatch(name -> name.matches(command.group(2).replace("*", ".*")));
    }
  }
}
