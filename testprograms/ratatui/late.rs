//! Shows "Saving" after a key, and then "ERROR" after a delay: late-ratatui CAUSE MILLISECONDS.
use std::io::{self, Read, Write};
use std::time::{Duration, Instant};
use std::{env, net::TcpStream, process::Command, sync::mpsc, thread};

use ratatui::crossterm::event;

fn save(cause: &str, delay: Duration) -> io::Result<&'static str> {
    match cause {
        "timer" => thread::sleep(delay),
        "cpu" => {
            let start = Instant::now();
            while start.elapsed() < delay {}
        }
        "child" => _ = Command::new("sleep").arg(delay.as_secs_f64().to_string()).status()?,
        "socket" => {
            let mut stream = TcpStream::connect(format!("127.0.0.1:{}", env::var("LATE_PORT").unwrap_or_default()))?;
            writeln!(stream, "{}", delay.as_millis())?;
            stream.read_exact(&mut [0])?;
        }
        _ => return Ok("Saving"),
    }
    Ok("ERROR")
}

fn main() -> io::Result<()> {
    let args: Vec<String> = env::args().collect();
    let delay = Duration::from_millis(args[2].parse().unwrap_or_default());
    let (sender, receiver) = mpsc::channel();
    let (mut terminal, mut text) = (ratatui::init(), "ready");
    loop {
        text = receiver.try_recv().unwrap_or(text);
        terminal.draw(|frame| frame.render_widget(text, frame.area()))?;
        if event::poll(Duration::from_millis(16))? && event::read()?.is_key_press() {
            text = "Saving";
            let (cause, sender) = (args[1].clone(), sender.clone());
            thread::spawn(move || sender.send(save(&cause, delay).unwrap_or("failed")));
        }
    }
}
