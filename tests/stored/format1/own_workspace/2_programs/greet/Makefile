all:
	sed s/WHO/$(WHO)/ hello.in >hello
	chmod +x hello

test:
	./hello
