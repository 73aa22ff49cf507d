# shellcheck shell=bash
# What fills a root slot, and what an update carries. One after another: the squashfs root, a
# sector that describes the rest, the kernel, and the initramfs.

# The watchdog, without which a Pi cannot restart, then all that any model needs to reach its root.
# A Pi 5's PCIe, and so its USB and header, waits for the interrupt controller that comes last.
EARLY_MODULES=(bcm2835_wdt bcm2835 sdhci-iproc sdhci-brcmstb pinctrl-brcmstb-bcm2712 gpio-brcmstb
    fixed gpio-regulator squashfs irq-bcm2712-mip)
KERNEL_OPTIONS='panic=5 net.ifnames=0 cpufreq.default_governor=performance'
SLOT_MIB=640

make_slot() { # ROOT
    say "The slot"
    local slot=$WORK/slot.img wrap=(mkimage -A arm64 -O linux)
    make_initramfs "$1"
    "${wrap[@]}" -T kernel -C gzip -a 0x200000 -e 0x200000 -d "$PLATFORM/boot/kernel.gz" \
        "$WORK/kernel" > /dev/null
    "${wrap[@]}" -T ramdisk -C none -d "$WORK/initramfs.gz" "$WORK/ramdisk" > /dev/null
    truncate --size %512 "$WORK"/{kernel,ramdisk}
    printf 'format=1\nramdisk_offset=%x\nboot_sectors=%x\nslot_options=%s\n' \
        "$(stat -c %s "$WORK/kernel")" $(($(cat "$WORK"/{kernel,ramdisk} | wc -c) / 512)) \
        "$KERNEL_OPTIONS" | mkenvimage -s 512 -p 0 -o "$WORK/description" -
    # Small files share blocks, so those that are read together are put together.
    awk '{ print substr($0, 2), 30000 - NR }' "$1/usr/share/starfall/start-files" > "$WORK/order"
    mksquashfs "$1" "$slot" -comp zstd -Xcompression-level 6 -b 64K -sort "$WORK/order" \
        -noappend -quiet -no-progress
    cat "$WORK"/{description,kernel,ramdisk} >> "$slot"
    truncate --size %4096 "$slot"
    (($(stat -c %s "$slot") <= SLOT_MIB << 20)) || die "the root has outgrown its $SLOT_MIB MiB"
}

make_initramfs() { # ROOT
    local folder=$WORK/initramfs kernel module
    kernel=$(ls "$1/usr/lib/modules")
    mkdir -p "$folder"/{bin,dev,proc,sys,root,modules,usr/share/starfall}
    cp "$1/usr/bin/busybox" "$1/opt/cabinet/splash" "$folder/bin"
    cp "$1"/usr/share/starfall/splash-* "$folder/usr/share/starfall"
    ln -s busybox "$folder/bin/sh"
    install "$IMAGE/boot/init" "$folder/init"
    modprobe --config /dev/null --dirname "$1/usr" --set-version "$kernel" --show-depends \
        --all "${EARLY_MODULES[@]}" | awk '$1 == "insmod" && !seen[$2]++ { print $2 }' \
        > "$WORK/early"
    while read -r module; do
        cp "$module" "$folder/modules"
        echo "${module##*/}"
    done < "$WORK/early" > "$folder/modules/order"
    (cd "$folder" && find . | cpio --create --format newc --owner 0:0 --quiet) |
        gzip --no-name > "$WORK/initramfs.gz"
}
