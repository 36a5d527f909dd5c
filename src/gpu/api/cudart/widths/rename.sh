#!/bin/sh
# Usage: rename.sh LD NM OBJCOPY WIDTH OBJECT...
# Joins the objects into WIDTH.o, in which each NAME that they define is NAME.WIDTH, and lists the
# functions among those in WIDTH.inc.
set -eu
ld=$1 nm=$2 objcopy=$3 width=$4
shift 4
# A function with clones for several instruction sets is an `i` to nm, and lies in a group of sections
# of which the linker would keep one for both widths.
"$ld" -r --force-group-allocation -o "$width.o" "$@"
"$nm" --defined-only --extern-only --portability "$width.o" >"$width.symbols"
sed -n "s/^\([^ ]*\) . .*/\1 \1.$width/p" "$width.symbols" >"$width.names"
sed -n 's/^\([^ ]*\) [Ti] .*/STUB(\1)/p' "$width.symbols" >"$width.inc"
"$objcopy" --redefine-syms="$width.names" "$width.o"
