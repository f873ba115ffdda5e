"""What the `cardhall` command is made of. Bots need only `cardhall.Turn`; nothing in here is a public interface."""
