package dev.weir.features.console;

import dev.weir.services.action.ActionChoices;
import dev.weir.services.action.ActionEffect;
import dev.weir.services.action.ActionOffers;
import dev.weir.services.action.ActionOutcome;
import dev.weir.services.action.UserAction;
import dev.weir.services.action.UserActions;
import dev.weir.values.fault.WeirException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a person may do, its effect, and doing it. The object and the action are parameters and not
 * in the body, so that the log line of the request names them.
 */
final class ActionRoutes {

  /** A name has no slash, so a comma before a kind and a slash is never part of one. */
  private static final Pattern BETWEEN_OBJECTS = Pattern.compile(",(?=[\\w.-]+/)");

  /**
   * What an effect depends on beside its object and action.
   *
   * @param revision to roll back to; empty for the last healthy one
   */
  record Proposal(String revision) {}

  static final List<Route> ALL =
      List.of(
          Route.get(
              "actions",
              ActionOffers.class,
              call ->
                  actionsOf(call)
                      .offersFor(
                          BETWEEN_OBJECTS
                              .splitAsStream(call.text("object"))
                              .map(ObjectNames::parse)
                              .toList())),
          // A POST, since the controller makes a rollback's plan only on a written request.
          Route.post("effect", Proposal.class, ActionEffect.class, ActionRoutes::effect),
          Route.post(
              "act",
              ActionChoices.class,
              ActionOutcome.class,
              (call, choices) -> actionsOf(call).carryOut(call.object(), actionOf(call), choices)));

  private ActionRoutes() {}

  private static ActionEffect effect(Call call, Proposal proposal) throws InterruptedException {
    return actionsOf(call)
        .effectOf(
            call.object(),
            actionOf(call),
            proposal.revision(),
            call.backend().overviews().read(call.viewer(), "").objects());
  }

  private static UserActions actionsOf(Call call) {
    return new UserActions(call.kube(), call.kinds());
  }

  private static UserAction actionOf(Call call) {
    return Stream.of(UserAction.values())
        .filter(action -> action.name().equalsIgnoreCase(call.text("action")))
        .findFirst()
        .orElseThrow(() ->
            new WeirException(
                "the parameter action must be one of "
                    + Arrays.toString(UserAction.values()).toLowerCase(Locale.ROOT)));
  }
}
