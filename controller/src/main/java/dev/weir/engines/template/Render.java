package dev.weir.engines.template;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.template.functions.Budget;
import dev.weir.engines.template.value.GoError;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One run over the files of a set, on one thread. The limits hold for the run as a whole. */
public final class Render {
  /** What errors call the text that was given to {@code tpl}. */
  static final String TPL_NAME = "<tpl>";

  private final TemplateSet set;
  private final Surroundings surroundings;
  private final Budget budget;
  private final Set<Effect> effects = EnumSet.noneOf(Effect.class);
  private final Map<String, TemplateFile> parsedTexts = new HashMap<>();
  private final Map<String, RandomGenerator> randomByFile = new HashMap<>();
  private String file = "";
  private @Nullable Object data;
  private long written;

  public Render(TemplateSet set, Surroundings surroundings, Limits limits) {
    this.set = set;
    this.surroundings = surroundings;
    this.budget = new Budget(limits);
  }

  /**
   * Runs one file, or throws a {@code WeirException} with the place and the chain of includes.
   * Templates may change the maps in {@code dot}, and later files see the change, as in Helm.
   */
  public String execute(String fileName, @Nullable Object dot) {
    file = fileName;
    data = dot;
    try {
      StringBuilder out = new StringBuilder();
      new Frame(this, set, set.get(fileName), null).run(dot, out);
      // toYaml hides its failures, also that of a key which ran out of time as it was read.
      budget.checkTime();
      written += out.length();
      budget.checkText((double) written);
      return withoutNoValue(out.toString());
    } catch (GoError e) {
      throw new WeirException(Location.of(fileName), e.getMessage());
    } catch (StackOverflowError _) {
      throw new WeirException(
          Location.of(fileName), "values or actions are nested too deeply, or hold themselves");
    }
  }

  /** What the files run so far took from the surroundings. */
  public Set<Effect> effects() {
    return Set.copyOf(effects);
  }

  /** Go prints this mark for nil, and Helm takes it out of whatever a file or tpl gives. */
  static String withoutNoValue(String text) {
    return text.replace("<no value>", "");
  }

  Budget budget() {
    return budget;
  }

  /** The dot that the running file began with. */
  @Nullable Object data() {
    return data;
  }

  TemplateFile parseText(String text) {
    return parsedTexts.computeIfAbsent(text, _ -> TemplateFile.parse(TPL_NAME, text));
  }

  Instant now() {
    effects.add(Effect.TIME);
    return surroundings.now();
  }

  RandomGenerator random() {
    effects.add(Effect.RANDOM);
    budget.checkTime();
    return randomByFile.computeIfAbsent(file, surroundings::random);
  }

  List<String> draw(Supplier<Draw> description, Supplier<List<String>> fresh) {
    return surroundings.draw(description, fresh);
  }

  Optional<JsonNode> lookup(String apiVersion, String kind, String namespace, String name) {
    effects.add(Effect.LOOKUP);
    budget.checkTime();
    return surroundings.lookup(apiVersion, kind, namespace, name);
  }
}
