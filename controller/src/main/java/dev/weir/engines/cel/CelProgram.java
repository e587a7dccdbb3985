package dev.weir.engines.cel;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.POJONode;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelErrorCode;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.CelTypes;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelVariableResolver;
import dev.cel.validator.CelValidatorFactory;
import dev.cel.validator.validators.HomogeneousLiteralValidator;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** All use of the CEL library. Its {@code matches} is RE2. */
final class CelProgram {
  private static final int QUOTED_LENGTH = 200;

  /** A CRD may have hundreds of rules, and an environment costs more than a rule. */
  private static final Map<Limits, Cel> UNTYPED = new ConcurrentHashMap<>();

  private final String subject;
  private final Limits limits;
  private final CelRuntime.Program program;

  /** Types are checked if any variables are declared. */
  CelProgram(String text, List<String> declared, boolean predicate, Limits limits) {
    String quoted = text.length() > QUOTED_LENGTH ? text.substring(0, QUOTED_LENGTH) + "..." : text;
    this.subject = "the CEL expression '" + quoted.strip() + "'";
    this.limits = limits;
    Cel cel =
        declared.isEmpty()
            ? UNTYPED.computeIfAbsent(limits, _ -> environment(declared, limits))
            : environment(declared, limits);
    try {
      CelAbstractSyntaxTree tree = declared.isEmpty() ? cel.parse(text).getAst() : check(cel, text);
      if (predicate && tree.isChecked() && !tree.getResultType().equals(SimpleType.BOOL)) {
        throw new WeirException(
            "%s must be of type bool, but is of type %s; compare it with a value, as in x == true"
                .formatted(subject, CelTypes.format(tree.getResultType())));
      }
      program = cel.createProgram(tree);
    } catch (CelValidationException e) {
      String issues =
          e.getErrors().stream().limit(3).map(CelProgram::describe).collect(joining("; "));
      throw new WeirException("failed to parse " + subject + ": " + issues, e);
    } catch (CelEvaluationException e) {
      throw new WeirException("failed to parse " + subject + ": " + describe(e), e);
    }
  }

  <T> T evaluate(Map<String, ? extends JsonNode> variables, Class<T> type, String typeName) {
    // Only the variables that are used are converted, each once.
    Map<String, Object> converted = new HashMap<>();
    CelVariableResolver resolver =
        name ->
            Optional.ofNullable(variables.get(name))
                .map(json -> converted.computeIfAbsent(name, _ -> toCel(json)));
    Object result;
    try {
      result = program.eval(resolver);
    } catch (CelEvaluationException e) {
      if (e.getErrorCode() == CelErrorCode.ITERATION_BUDGET_EXCEEDED) {
        throw limits.exceeded(Limit.CEL_COST, subject);
      }
      throw new WeirException("failed to evaluate " + subject + ": " + describe(e), e);
    }
    if (!type.isInstance(result)) {
      throw new WeirException("failed to evaluate " + subject + ": its result is not " + typeName);
    }
    return type.cast(result);
  }

  private static CelAbstractSyntaxTree check(Cel cel, String text) throws CelValidationException {
    return CelValidatorFactory.standardCelValidatorBuilder(cel)
        .addAstValidators(HomogeneousLiteralValidator.newInstance("format"))
        .build()
        .validate(cel.compile(text).getAst())
        .getAst();
  }

  private static Cel environment(List<String> declared, Limits limits) {
    CelOptions options =
        CelOptions.current()
            .enableOptionalSyntax(true)
            .enableHeterogeneousNumericComparisons(true)
            .comprehensionMaxIterations(
                Math.clamp(limits.get(Limit.CEL_COST), 0, Integer.MAX_VALUE))
            .build();
    CelBuilder builder =
        CelFactory.plannerCelBuilder()
            .setOptions(options)
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addCompilerLibraries(
                CelExtensions.optional(),
                CelExtensions.strings(),
                CelExtensions.sets(),
                CelExtensions.encoders(options))
            .addRuntimeLibraries(
                CelExtensions.optional(),
                CelExtensions.strings(),
                CelExtensions.sets(),
                CelExtensions.encoders(options));
    declared.forEach(name -> builder.addVar(name, SimpleType.DYN));
    return builder.build();
  }

  private static String describe(CelIssue issue) {
    int line = issue.getSourceLocation().getLine();
    int column = issue.getSourceLocation().getColumn() + 1;
    return (line > 0 ? line + ":" + column + ": " : "") + issue.getMessage();
  }

  private static String describe(CelEvaluationException failure) {
    return WeirException.messageOf(failure).replaceFirst("^evaluation error( at \\S+)?:? ", "");
  }

  private static Object toCel(JsonNode json) {
    return switch (json.getNodeType()) {
      case OBJECT -> {
        Map<String, Object> fields = new LinkedHashMap<>();
        json.forEachEntry((name, value) -> fields.put(name, toCel(value)));
        yield fields;
      }
      case ARRAY -> json.valueStream().map(CelProgram::toCel).toList();
      case BOOLEAN -> json.booleanValue();
      case NUMBER ->
          json.isIntegralNumber() && json.canConvertToLong()
              ? (Object) json.longValue()
              : (Object) json.doubleValue();
      case POJO -> ((POJONode) json).getPojo();
      case NULL, MISSING -> NullValue.NULL_VALUE;
      default -> json.asText();
    };
  }
}
