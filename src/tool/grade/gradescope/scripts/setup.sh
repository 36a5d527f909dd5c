#!/usr/bin/env bash
# Gradescope runs this once, as root, to make the autograder's image. It builds warplab from the
# source beside it, and then grades the pack's own solutions: a fault shows here, and not to a
# student, and the build cache is warm for every submission.
set -euo pipefail
umask 022
source=$(cd "$(dirname "$0")" && pwd)
home=/opt/warplab

rm -rf "$home"
mkdir -p "$home/course"
chmod 700 "$home/course"
tar -xzf "$source/warplab.tar.gz" -C "$home" --no-same-owner --no-same-permissions
cp -r "$source/harness" "$home/course"

# nproc obeys this. A container often shows more cores than it has the memory to compile on.
OMP_NUM_THREADS=1 "$home/scripts/setup"
# A student's machine may do without CCCL, but here a right answer would fail.
"$home/scripts/fetch.py" cccl
if [[ -f $source/pack/packages.txt ]]; then
  LC_ALL=C sed 's/#.*//; s/[^ -~]/ /g' "$source/pack/packages.txt" |
    DEBIAN_FRONTEND=noninteractive xargs -r apt-get install -y -qq --no-install-recommends --
fi

id warplab-student &>/dev/null ||
  useradd --system --user-group --no-create-home --shell /usr/sbin/nologin warplab-student
chmod 700 "$source"
# Student code is lent single files from these, and cannot list the rest.
install -d -m 711 "$home/tmp" "$home"/cache/warplab/{build,labs}
cd /
TMPDIR=$home/tmp XDG_CACHE_HOME=$home/cache "$home/build/bin/warplab" pack autograde "$source" \
  --solution --user warplab-student
