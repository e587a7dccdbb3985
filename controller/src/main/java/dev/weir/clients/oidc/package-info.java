/** OpenID Connect: signs people in, verifies ID tokens, and signs tokens to log in with. */
@NullMarked
package dev.weir.clients.oidc;

import org.jspecify.annotations.NullMarked;
