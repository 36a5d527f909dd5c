// TODO
int main() {}
