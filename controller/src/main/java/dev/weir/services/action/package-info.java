/**
 * What a person may do to one object, with their own rights, and what that would bring about.
 * {@link dev.weir.services.action.UserActions} is the way in. Pauses, approvals and rollbacks are
 * carried out by the classes that the commands use.
 */
@NullMarked
package dev.weir.services.action;

import org.jspecify.annotations.NullMarked;
