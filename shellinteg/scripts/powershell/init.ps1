# tui-test's hooks for Windows PowerShell 5.1 and PowerShell 7, run after the
# user's profiles. See mark.go for the marks. The module keeps our names private.
param([string] $Token, [string] $NoHistory)

$null = New-Module -ArgumentList $Token, $NoHistory {
    param([string] $Token, [string] $NoHistory)
    Set-StrictMode -Off

    $unix = [Environment]::OSVersion.Platform -eq 'Unix'
    $script:Serial = 0
    $script:Status = ''
    $script:Line = $null # the running command

    function Write-Mark([string] $Kind, [string] $Key, [string] $Value) {
        $script:Serial++
        $option = ''
        if ($Key) {
            $option = ";$Key=" + [regex]::Replace($Value, '[^ -~]+|[%;]', { [Uri]::EscapeDataString($args[0].Value) })
        }
        [Console]::Write("$([char]27)]133;$Kind;id=$Token.$script:Serial$option$([char]7)")
    }

    function Get-NewestError {
        if ($global:Error.Count) { $global:Error[0] }
    }

    # $LASTEXITCODE outlives the program that set it, so a failure is that
    # program's only if the code changed or PowerShell recorded no error.
    function Get-Status([bool] $Succeeded) {
        if ($Succeeded) {
            $syntaxErrors = $null
            $null = [Management.Automation.Language.Parser]::ParseInput($script:Line, [ref] $null, [ref] $syntaxErrors)
            return [int] [bool] $syntaxErrors
        }
        $code = $global:LASTEXITCODE
        $noError = [object]::ReferenceEquals((Get-NewestError), $script:ErrorBefore)
        if ($code -and ($noError -or $code -ne $script:CodeBefore)) { return $code }
        1
    }

    $script:Prompt = {
        $succeeded = $global:?
        if ($script:Editing) { return '> ' } # a repaint, as for Ctrl+L
        if ($script:Line) {
            $script:Status = Get-Status $succeeded
            $script:Line = $null
        }
        Write-Mark "D;$script:Status" cwd $ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath
        # The user's prompt is where their hooks live. It gets the command's $?.
        if ($script:UserPrompt) {
            if (-not $succeeded) { Write-Error '' -ErrorAction Ignore }
            $null = & $script:UserPrompt
        }
        '> '
    }

    function Install-Prompt {
        if ($function:global:prompt -ne $script:Prompt) {
            $script:UserPrompt = $function:global:prompt
            $function:global:prompt = $script:Prompt
        }
    }

    function Read-Character {
        $key = $script:ReadKey.Invoke($null, $null).AsConsoleKeyInfo()
        if ($key.Key -eq 'Enter') { "`n" } else { $key.KeyChar }
    }

    function Initialize-Editor {
        PSReadLine\Set-PSReadLineOption -HistorySaveStyle SaveNothing -HistorySavePath $NoHistory

        # There is no continuation prompt to hook: Enter adds a line to unfinished input.
        if ((Get-PSReadLineKeyHandler -Bound).Where({ $_.Key -eq 'Enter' }).Function -eq 'AcceptLine') {
            Set-PSReadLineKeyHandler -Chord Enter -ScriptBlock {
                $before = $after = $null
                [Microsoft.PowerShell.PSConsoleReadLine]::GetBufferState([ref] $before, [ref] $null)
                [Microsoft.PowerShell.PSConsoleReadLine]::AcceptLine()
                [Microsoft.PowerShell.PSConsoleReadLine]::GetBufferState([ref] $after, [ref] $null)
                if ($after.Length -gt $before.Length) { Write-Mark B k s }
            }
        }

        # PSReadLine knows no bracketed paste, and would run a paste line by line.
        # In its Emacs mode, the default on Unix, a chord can catch the opening.
        $script:ReadKey = [Microsoft.PowerShell.PSConsoleReadLine].GetMethod('ReadKey', [Reflection.BindingFlags] 'NonPublic, Static')
        $script:TakesPastes = $script:ReadKey -and $unix -and (Get-PSReadLineOption).EditMode -eq 'Emacs'
        if ($script:TakesPastes) {
            Set-PSReadLineKeyHandler -Chord 'Escape,[' -ScriptBlock {
                $sequence = ''
                while ($sequence -cnotmatch '[@-~]$') { $sequence += Read-Character }
                if ($sequence -ne '200~') { return }
                $end = "$([char]27)[201~"
                $text = [Text.StringBuilder]::new()
                do {
                    $character = Read-Character
                    $null = $text.Append($character)
                } until ($character -eq '~' -and $text.ToString().EndsWith($end, 'Ordinal'))
                $text.Length -= $end.Length
                [Microsoft.PowerShell.PSConsoleReadLine]::Insert($text.ToString())
            }
        }
    }

    $script:ReadLine = { [Console]::ReadLine() }
    if (Get-Module PSReadLine) {
        $script:ReadLine = $function:global:PSConsoleHostReadLine
        # Input that gets ahead of the terminal's answer can be lost.
        $script:AsksForCursor = $unix
        # A profile that is loaded again must not restore the history file or drop the key handlers.
        ${function:global:Set-PSReadLineOption} = {
            PSReadLine\Set-PSReadLineOption @args
            Initialize-Editor
        }
        Initialize-Editor
    }

    $function:global:PSConsoleHostReadLine = {
        if ($script:Serial -le 1) { Clear-History } # of the command that ran this script
        Install-Prompt
        # On Unix this takes the terminal out of line mode, ready for the editor.
        $null = [Console]::KeyAvailable
        if ($script:TakesPastes) { [Console]::Write("$([char]27)[?2004h") }
        if ($script:AsksForCursor) { Write-Mark B cue query } else { Write-Mark B }
        $script:Editing = $true
        try { $text = & $script:ReadLine } finally { $script:Editing = $false }
        if ($script:TakesPastes) { [Console]::Write("$([char]27)[?2004l") }
        if ($text -match '\S') {
            $script:Line = $text
            $script:ErrorBefore = Get-NewestError
            $script:CodeBefore = $global:LASTEXITCODE
            Write-Mark C cmdline_url $text
        }
        $text
    }

    Install-Prompt
    Export-ModuleMember
}
