# shellcheck shell=bash
# Puts settings and records on a partition of their own. Nothing here formats or deletes.

check_data_partition() { # DEVICE STATE
    local kind place
    [[ -b $1 ]] || die "$1 is not a partition; lsblk lists them"
    [[ -r $1 ]] || die "$1 cannot be read; use sudo"
    place=$(findmnt --noheadings --first-only --output TARGET --source "$1" || true)
    [[ -z $place || $place == "$2" ]] || die "$1 is in use at $place"
    kind=$(blkid --probe --match-tag TYPE --output value "$1" || true)
    [[ $kind == ext4 ]] || die "$1 holds ${kind:-no file system}, and ext4 is needed." \
        "If it is the right partition and may be erased: sudo mkfs.ext4 -L starfall $1"
    if [[ -z $place && -n $(files_on "$1") ]] && ! holds_a_cabinet "$1"; then
        die "$1 holds files that are not a cabinet's. Give an empty partition."
    fi
    if has_data_partition "$2" && ! grep -q "^$(fstab_source "$1") " /etc/fstab; then
        die "/etc/fstab already mounts another partition on $2; unmount it and remove that line"
    fi
}

files_on() { # DEVICE, read without mounting it
    debugfs -R 'ls -p /' "$1" 2> /dev/null |
        awk -F / '$2 > 0 && $6 !~ /^(\.|\.\.|lost\+found)$/ { print $6 }'
}

holds_a_cabinet() { files_on "$1" | grep -F -x cabinet.toml > /dev/null; }
has_data_partition() { findmnt --fstab --mountpoint "$1" > /dev/null; }
fstab_source() { echo "UUID=$(blkid --probe --match-tag UUID --output value "$1")"; }

move_state_to_partition() { # DEVICE STATE
    local device=$1 state=$2 staging=/run/cabinet-partition aside
    has_data_partition "$state" && return
    say "Putting $state on $device"
    if systemd_is_running && [[ -e /etc/systemd/system/cabinet.service ]]; then
        act systemctl stop cabinet.service
    fi
    if [[ -d $state && -n $(ls -A "$state") ]]; then
        if holds_a_cabinet "$device"; then
            echo "$device already holds a cabinet's settings and records. Those will be used."
        else
            act mount --mkdir "$device" "$staging"
            # The settings go last, so a copy that was cut short is not taken for a cabinet's.
            act find "$state" -mindepth 1 -maxdepth 1 ! -name cabinet.toml \
                -exec cp --archive --target-directory "$staging" {} +
            act sync --file-system "$staging"
            [[ ! -e $state/cabinet.toml ]] || act cp --archive "$state/cabinet.toml" "$staging"
            act umount "$staging"
        fi
        # Left beneath the mount, old credits would come back whenever the partition failed.
        aside=$state.$(date +%Y%m%d-%H%M%S)
        act mv --no-target-directory "$state" "$aside"
        echo "The earlier folder is kept as $aside."
    fi
    act install -d -o root -g root "$state"
    edit /etc/fstab fstab_with "$(fstab_source "$device") $state"
}

fstab_with() {
    awk 1
    echo "$1 ext4 defaults,noatime,nofail,x-systemd.device-timeout=30s 0 2"
}
