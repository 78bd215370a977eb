# Usage: bash portable.sh SAVE_SAMPLE. The file is the same from any ranks, and h5py reads it.
set -euo pipefail
trap 'rm -f portable.h5 portable-ranks.h5' EXIT
"$1" large portable.h5
if [ -n "${VIEWSHED_ON_RANKS:-}" ]; then
    "$VIEWSHED_ON_RANKS" 4 "$1" large portable-ranks.h5
    cmp portable.h5 portable-ranks.h5
fi

for python in python3 /usr/bin/python3 ""; do
    [ -n "$python" ] || { echo "skipped: no Python has h5py" && exit 77; }
    "$python" -c 'import h5py' 2>/dev/null && break
done
"$python" - <<'END'
import h5py
import numpy

with h5py.File("portable.h5") as file:
    assert file.attrs["viewshed_checkpoint"] == 1
    assert file["_blob"][...].view("i8") == [42]
    assert list(file["rows longer than a chunk"].attrs["origin"]) == [3, -5]
    for name, kind, shape in [
        ("line", "f8", (600008,)),
        ("rows longer than a chunk", "i8", (2, 140005)),
        ("planes larger than a chunk", "f4", (2, 530, 511)),
        ("odd", "V7", (70, 50, 50)),
        ("empty", "f8", (4, 0)),
        ("u16", "u2", (5,)),
        ("temp\u00e9rature", "u8", (7,)),
    ]:
        values = file[name][...]
        assert (values.dtype, values.shape) == (numpy.dtype(kind), shape), name
        at = numpy.arange(values.nbytes)
        assert values.tobytes() == (42 + at + at // 251).astype("u1").tobytes(), name
END
