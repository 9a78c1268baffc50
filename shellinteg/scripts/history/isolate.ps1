# Detaches a PowerShell without our hooks from the user's history. It runs after the profiles.
param([bool] $ShowsBanner)

# -Command, which runs this script, suppresses the banner.
if ($ShowsBanner) { "PowerShell $($PSVersionTable.PSVersion)" }
if (Get-Module PSReadLine) {
    # A profile that is loaded again must not restore the history file.
    ${function:global:Set-PSReadLineOption} = {
        PSReadLine\Set-PSReadLineOption @args
        PSReadLine\Set-PSReadLineOption -HistorySaveStyle SaveNothing -HistorySavePath $env:TUI_TEST_HISTORY
    }
    Set-PSReadLineOption
}
