# shellcheck shell=bash
# Debian's arm64 root, with nothing of Starfall's in it. The slow step, so it is cached.

make_base() {
    local packages parts='main non-free-firmware'
    packages=$(words_of "$IMAGE/packages")
    BASE=$CACHE/base-$(cat - "$IMAGE/steps/base.sh" <<< "$SUITE $packages" | fingerprint).tar
    [[ -e $BASE ]] && return
    say "Debian's root. This takes some minutes, once."
    "$IMAGE/with-arm64" mmdebstrap --mode=root --architectures=arm64 --variant=minbase \
        --include="$packages" \
        --dpkgopt='path-exclude=/usr/share/'{man,info,locale,doc}'/*' \
        --dpkgopt='path-include=/usr/share/doc/*/copyright' \
        "$SUITE" "$WORK/base.tar" "deb $MIRROR $SUITE $parts" "deb $MIRROR $SUITE-updates $parts" \
        "deb $SECURITY_MIRROR $SUITE-security $parts"
    rm -f "$CACHE"/base-*.tar
    mv "$WORK/base.tar" "$BASE"
}
