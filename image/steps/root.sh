# shellcheck shell=bash
# The whole root: the platform, the program, and what systemd/install would do to it.

make_root() {
    local root=$1 source=$WORK/source commit
    say "The program"
    cp -a "$PLATFORM/root" "$root"
    mkdir "$source"
    cp -r "$PROJECT"/{pyproject.toml,README.md,LICENSE,cabinet,engine,assets} "$source"
    "$PYTHON" -m pip install --quiet --no-deps --no-compile --no-build-isolation \
        --root-user-action ignore --target "$WORK/program" "$source"
    sed '1c#!/opt/cabinet/venv/bin/python' "$WORK/program/bin/cabinet" |
        install /dev/stdin "$root/opt/cabinet/release/bin/cabinet"
    rm -r "${WORK:?}"/program/{bin,*/direct_url.json}
    cp -r "$WORK"/program/* "$root/$SITE"
    install -D -m 644 -t "$root/$SITE/card" "$IMAGE"/card/*.py
    compile_python "$root" "/$SITE"/{cabinet,engine,assets,card}

    say "The system around it"
    # Modes are set here, since a checkout's depend on who made it.
    tar -c -C "$IMAGE/root" --owner=0 --group=0 --mode=u=rwX,go=rX . | tar -x -C "$root"
    install -m 644 "$KEYS/certificate.pem" "$root/etc/rauc/keyring.pem"
    tool splash "$root/usr/share/starfall"
    commit=$(git -C "$PROJECT" describe --always --dirty 2> /dev/null || echo unknown)
    printf '%s\n' IMAGE_ID=starfall "IMAGE_VERSION=$VERSION" "BUILD_ID=$commit" \
        >> "$root/usr/lib/os-release"
    mkdir "$root/tmp/source"
    cp -r "$PROJECT/systemd" "$IMAGE"/{inside,tools/start_files.py} "$root/tmp/source"
    in_root "$root" bash /tmp/source/inside
    find "$root/tmp" -mindepth 1 -delete
    tool inventory "$root" "$PLATFORM/boot/packages" > "$root/usr/share/starfall/packages.txt"

    # A new cabinet's settings go to the data partition. What is left is only a mount point.
    mkdir -p "$WORK"/data/{log,system}
    chgrp "$(stat -c %g "$root/var/log/journal")" "$WORK/data/log"
    mv "$root/var/lib/cabinet" "$WORK/data"
    mkdir "$root/var/lib/cabinet"
    check_for_leaks "$root" "$WORK/data"
}

check_for_leaks() {
    tool leaks --private "$PROJECT" "$CACHE" "$KEYS" "$MIRROR" "$SECURITY_MIRROR" --search "$@" ||
        die "something of this machine's would be in the image"
}
