/**
 * Go values as templates see them.
 *
 * <pre>
 * nil                        null
 * bool, float64, int64       Boolean, Double, Long
 * int and other integers     GoInt
 * string                     String; see Utf8 for bytes that are not UTF-8, and Deferred for keys
 * []byte                     byte[]
 * maps, slices               GoMap, GoList, with a GoType if they are typed or have methods
 * structs, pointers to them  GoStruct
 * </pre>
 */
@NullMarked
package dev.weir.engines.template.value;

import org.jspecify.annotations.NullMarked;
