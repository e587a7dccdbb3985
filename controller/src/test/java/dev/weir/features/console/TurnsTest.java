package dev.weir.features.console;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TurnsTest {
  private final Turns turns = new Turns(Duration.ZERO);
  private final List<Turns.Ticket> held = new ArrayList<>();

  private Turns.Ticket open(String user) {
    Turns.Ticket ticket = turns.ticket();
    ticket.openFor(user);
    held.add(ticket);
    return ticket;
  }

  @Test
  void aBusyUserWaitsOnlyForTheirOwnRequests() throws InterruptedException {
    for (int i = 0; i < Turns.MOST_WORKING; i++) {
      open("ann").awaitTurn();
    }
    try (Turns.Ticket late = open("ann")) {
      assertThatThrownBy(late::awaitTurn).hasMessageContaining("too many");
    }
    assertThatThrownBy(open("ann")::awaitTurn).hasMessageContaining("too many");
    open("bob").awaitTurn();

    held.getFirst().close();
    open("ann").awaitTurn();
  }

  @Test
  void boundsTheRequestsThatOnlyWait() {
    for (int i = 0; i < Turns.MOST_OPEN; i++) {
      open("ann");
    }
    assertThatThrownBy(() -> open("ann")).hasMessageContaining("too many");
    open("bob");

    held.getFirst().close();
    open("ann");
  }
}
