# shellcheck shell=bash
# Edits of the Pi's config.txt and cmdline.txt, each a filter from the old text to the new.
# Every one can be applied twice, and undoing them keeps what else the owner has changed since.

BLOCK_START='# Starfall: begin (systemd/install rewrites these lines)'
BLOCK_END='# Starfall: end'
# Kernel messages go to a console that is never in front.
QUIET_WORDS=(console=tty3 quiet loglevel=3 logo.nologo vt.global_cursor_default=0 consoleblank=0
    systemd.show_status=false)
QUIET_PATTERN='console=tty[0-9]+|quiet|splash|logo\.nologo'
QUIET_PATTERN+='|(loglevel|vt\.global_cursor_default|consoleblank|systemd\.show_status)=.*'
UART_PATTERN='(console|kgdboc)=(serial0|ttyAMA0|ttyS0)(,.*)?'

# A block that has lost its last line is left alone: what follows it is the owner's.
config_without_cabinet() {
    awk -v start="$BLOCK_START" -v end="$BLOCK_END" '
        index($0, start) == 1 { printf "%s", held; held = $0 "\n"; next }
        held != "" && index($0, end) == 1 { held = ""; next }
        held != "" { held = held $0 "\n"; next }
        { print }
        END { printf "%s", held }'
}

config_with_cabinet() { # FREE_UART (true or false)
    config_without_cabinet
    printf '%s\n' "$BLOCK_START"
    if $1; then
        # A Pi 5's serial0 is its debug socket until moved to the header. On the others,
        # Bluetooth has the only UART that can check parity.
        printf '%s\n' '[pi5]' dtparam=uart0=on dtparam=uart0_console=on \
            '[all]' enable_uart=1 dtoverlay=disable-bt
    else
        echo '[all]'
    fi
    printf '%s\n' disable_splash=1 "$BLOCK_END"
}

config_frees_uart() {
    sed -n "/^$BLOCK_START/,/^$BLOCK_END/p" | grep '^enable_uart=1' > /dev/null
}

one_word_a_line() { tr -s ' \t\r\n' '\n' | awk NF; }
words_matching() { one_word_a_line | { grep -E -x "$@" || true; }; }

cmdline_with_cabinet() { # FREE_UART
    local unwanted=$QUIET_PATTERN
    if $1; then unwanted+="|$UART_PATTERN"; fi
    { words_matching -v "$unwanted"; printf '%s\n' "${QUIET_WORDS[@]}"; } | paste -s -d ' '
}

cmdline_without_cabinet() { # BACKUP, which has the words that were taken out
    { words_matching "$QUIET_PATTERN|$UART_PATTERN" < "$1"; words_matching -v "$QUIET_PATTERN"; } |
        awk '!seen[$0]++' | paste -s -d ' '
}
