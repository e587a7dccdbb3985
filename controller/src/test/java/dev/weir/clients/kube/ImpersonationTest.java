package dev.weir.clients.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.values.fault.WeirException;
import java.util.List;
import okhttp3.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImpersonationTest {

  @Test
  void sendsEachGroupOnceInAHeaderOfItsOwn() {
    Request request =
        Impersonation.of("zoë", List.of("on call", "a,b", "on call", "運用"))
            .applyTo(new Request.Builder().url("https://127.0.0.1").build());

    assertThat(request.headers("Impersonate-User")).containsExactly("zoë");
    assertThat(request.headers("Impersonate-Group")).containsExactly("a,b", "on call", "運用");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " admin", "admin ", "\u00a0admin", "a\r\nb", "a\tb", "a\0", "\ud800"})
  void refusesANameThatAHeaderWouldChange(String name) {
    assertThatThrownBy(() -> Impersonation.of(name, List.of())).isInstanceOf(WeirException.class);
    assertThatThrownBy(() -> Impersonation.of("ann", List.of(name)))
        .isInstanceOf(WeirException.class);
  }
}
