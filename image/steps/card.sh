# shellcheck shell=bash
# The card: its boot partition, the first slot and the data partition, made without mounting.

# In MiB. The two copies of the boot state lie apart, each in an erase block of its own.
STATE_COPIES=(4 8) BOOT_START=16 BOOT_MIB=128 DATA_MIB=144

# shellcheck source=systemd/boot-files.sh
source "$PROJECT/systemd/boot-files.sh"

make_card() { # ROOT
    say "The card"
    local card=$WORK/card.img place
    local slot_a=$((BOOT_START + BOOT_MIB))
    local data=$((slot_a + 2 * SLOT_MIB))
    truncate --size $((data + DATA_MIB))M "$card"
    sfdisk --quiet "$card" <<END
label: dos
${BOOT_START}MiB,${BOOT_MIB}MiB,c,*
${slot_a}MiB,${SLOT_MIB}MiB
$((slot_a + SLOT_MIB))MiB,${SLOT_MIB}MiB
${data}MiB,${DATA_MIB}MiB
END
    printf '%s\n' format=1 good=A trial=none tries=0 | mkenvimage -s 512 -p 0 -o "$WORK/state" -
    for place in "${STATE_COPIES[@]}"; do put "$WORK/state" "$place"; done
    put "$WORK/slot.img" "$slot_a"

    make_boot_files "$1" "$WORK/boot"
    check_for_leaks "$WORK/boot"
    mkfs.vfat -C -F 32 -n STARFALL "$WORK/boot.img" $((BOOT_MIB << 10)) > /dev/null
    mcopy -s -i "$WORK/boot.img" "$WORK"/boot/* ::
    put "$WORK/boot.img" "$BOOT_START"

    # Sized for the card that it will grow to fill, and not for what it is now. It has a backup
    # superblock only if it is over 128 MiB, and a cut in the first mount can tear the first one.
    mke2fs -q -t ext4 -L starfall-data -b 4096 -I 256 -i 65536 -J size=16 -m 1 -e remount-ro \
        -d "$WORK/data" "$WORK/data.img" "${DATA_MIB}M" > /dev/null
    put "$WORK/data.img" "$data"

    say "Compressing it"
    gzip --fast --no-name < "$card" > "$WORK/card.img.gz"
    mv "$WORK/card.img.gz" "$OUT/$NAME.img.gz"
    (cd "$OUT" && sha256sum "$NAME.img.gz" > "$NAME.img.gz.sha256")
    install -m 644 "$1/usr/share/starfall/packages.txt" "$OUT/$NAME-packages.txt"
}

put() { dd if="$1" of="$WORK/card.img" bs=1M seek="$2" conv=notrunc,sparse status=none; }

make_boot_files() { # ROOT FOLDER
    local boot=$2 overlay
    mkdir -p "$boot/overlays"
    cp "$PLATFORM"/boot/{*.bin,*.elf,*.dat} "$IMAGE"/boot/{config,README}.txt "$boot"
    cp "$1/usr/share/starfall/packages.txt" "$boot"
    cp "$1/usr/share/doc/raspi-firmware/copyright" "$boot/firmware-licence.txt"
    cmdline_with_cabinet true < /dev/null > "$boot/cmdline.txt"
    mkimage -A arm64 -T script -C none -d "$IMAGE/boot/boot.cmd" "$boot/boot.scr" > /dev/null
    mkenvimage -s 0x4000 -o "$boot/uboot.env" "$IMAGE/boot/uboot-env.txt"
    for overlay in "$IMAGE"/boot/overlays/*.dtso; do
        dtc -q -@ -I dts -O dtb -o "$boot/overlays/$(basename "$overlay" .dtso).dtbo" "$overlay"
    done
    dtc -q -I dts -O dtb -o "$boot/changes.dtbo" "$IMAGE/boot/changes.dtso"
    make_trees "$boot"
}

# The firmware and U-Boot get the trees that Debian boots with. boot.cmd makes our changes later,
# but for two values that U-Boot takes from here.
make_trees() { # FOLDER
    local tree
    cp "$PLATFORM"/boot/bcm2837-rpi-{3-a-plus,3-b,3-b-plus,zero-2-w}.dtb \
        "$PLATFORM"/boot/bcm2711-rpi-{4-b,400}.dtb "$PLATFORM/boot/bcm2712-rpi-5-b.dtb" "$1"
    name_the_card sdhost "$1"/bcm2837-*.dtb
    name_the_card emmc2 "$1"/bcm2711-*.dtb
    name_the_card sdio1 "$1"/bcm2712-*.dtb
    for tree in "$1"/bcm2{837,711}-*.dtb; do
        # A Pi 3's GPU takes its buffers from here too, and 64 MiB is tight at 1080p.
        fdtput -t x "$tree" /reserved-memory/linux,cma size 8000000
        fdtoverlay -i "$tree" -o /dev/null "$1/changes.dtbo" || die "changes.dtso does not fit $tree"
    done
}

# Without this the Wi-Fi chip's controller may be the first, to U-Boot and to Linux.
name_the_card() { # LABEL TREE...
    local tree controller
    for tree in "${@:2}"; do
        controller=$(fdtget "$tree" /__symbols__ "$1")
        fdtput -t s "$tree" /aliases mmc0 "$controller"
    done
}
