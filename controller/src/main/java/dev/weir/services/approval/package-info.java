/**
 * What a person does about a Hold, with their own rights: finds it, approves it, or asks for a
 * rollback. The controller's side is {@code services.gate}.
 */
@NullMarked
package dev.weir.services.approval;

import org.jspecify.annotations.NullMarked;
